// `akin portability` scores performance portability, or correlates the rankings of several
// problems.
#include <CLI/CLI.hpp>
#include <algorithm>
#include <cctype>
#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/portability.hpp>
#include <akin/analysis/rank_correlation.hpp>
#include <akin/io/load_timings.hpp>
#include <akin/report/portability_csv.hpp>
#include <akin/report/portability_html.hpp>

#include "common/flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct PortabilityArguments : CommonArguments {
  std::vector<std::string> files;
  std::vector<std::string> complexity_files;
  std::vector<std::string> kernels;
  RankCorrelationOptions options;
  std::string size = "all";
  std::optional<std::string> complexity_metric;
  std::optional<std::string> correlation;
  bool exports_csv = false;
  PageFiles page_files;
  ChartOptions charts;
  std::string compare_metric = "sloc";
};

void choose_sizes(PortabilityOptions& options, const std::string& size) {
  const std::map<std::string, SizeRule> rules{
      {"all", SizeRule::all},      {"avg", SizeRule::average}, {"average", SizeRule::average},
      {"mean", SizeRule::average}, {"best", SizeRule::best},   {"worst", SizeRule::worst}};
  const auto rule = rules.find(lowered(size));
  const auto number = number_in(size);
  if (rule == rules.end() && !number)
    refuse("the size '{}' is no number, nor all, avg, best or worst", size);
  options.size = number;
  if (!number) options.size_rule = rule->second;
}

/// Adds the options that follow from the text of flags, or from several flags together.
RankCorrelationOptions completed_options(const PortabilityArguments& arguments) {
  RankCorrelationOptions options = arguments.options;
  options.problems = items_in(options.problem);
  choose_sizes(options, arguments.size);
  if (const auto bits = number_in(options.precision))
    options.precision = fmt::format("{:g}", *bits);
  if (arguments.complexity_metric)
    options.complexity_metric = complexity_metric_named(*arguments.complexity_metric);
  const std::string ranked_by = arguments.correlation.value_or("pp");
  options.by_complexity = lowered(ranked_by) != "pp";
  if (!options.by_complexity) return options;
  const ComplexityMetric metric = complexity_metric_named(ranked_by);
  if (arguments.complexity_metric && metric != options.complexity_metric)
    throw Error{"-c and --correlation name different metrics"};
  options.complexity_metric = metric;
  return options;
}

Timings timings_for(const PortabilityArguments& arguments) {
  Timings data = load_timings(arguments.files);
  const std::vector<CodeCounts> code = load_timings(arguments.complexity_files).code;
  data.code.insert(data.code.end(), code.begin(), code.end());
  if (code.empty() && !arguments.complexity_files.empty())
    throw Error{
        "--complexity takes a CSV file with the columns Name, Framework, SLOC, n1, n2, N1 and N2"};
  if (data.code.empty() && arguments.complexity_metric)
    throw Error{"-c needs the code's counts; give --complexity"};
  if (arguments.kernels.empty()) return data;
  return subset(std::move(data), arguments.kernels);
}

InputFiles inputs_of(const PortabilityArguments& arguments) {
  return {arguments.files, arguments.complexity_files};
}

/// Writes a CSV file that is named after the page, or else after the problem. A problem's name
/// comes from a file, so it is reduced to letters and digits and can't choose a folder.
void export_csv(const PortabilityArguments& arguments, std::string problem, const char* ending,
                const std::string& text) {
  std::replace_if(
      problem.begin(), problem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  std::filesystem::path page = arguments.page_files.page;
  const std::string path =
      (page.empty() ? lowered(problem) : page.replace_extension().native()) + ending;
  inputs_of(arguments).write_elsewhere(path, text);
  note("wrote " + path);
}

bool wants_charts(const PortabilityArguments& arguments) {
  return !arguments.page_files.page.empty() || !arguments.page_files.svg_folder.empty();
}

template <class Result>
void write_charts(const PortabilityArguments& arguments, const Result& result) {
  ChartOptions options = arguments.charts;
  options.compare_metric = complexity_metric_named(arguments.compare_metric);
  if (wants_charts(arguments))
    write_page(html_report(result, options), arguments.page_files, inputs_of(arguments));
}

Outcome correlate_problems(const PortabilityArguments& arguments, const Timings& data,
                           const RankCorrelationOptions& options) {
  if (arguments.charts.charts.size() > 1)
    throw Error{"rank-correlation is of several problems, so it goes with no other chart"};
  const RankCorrelation result = rank_correlation(data, options);
  write_charts(arguments, result);
  if (arguments.exports_csv)
    export_csv(arguments, "problems", "_rank_correlation.csv", correlation_csv(result));
  return {with_flags(printed(arguments, result))};
}

Outcome run_portability(const PortabilityArguments& arguments) {
  const RankCorrelationOptions options = completed_options(arguments);
  const Timings data = timings_for(arguments);
  const std::vector<std::string>& charts = arguments.charts.charts;
  if (arguments.correlation || std::count(charts.begin(), charts.end(), "rank-correlation") > 0)
    return correlate_problems(arguments, data, options);
  if (!charts.empty() && !wants_charts(arguments)) throw Error{"--chart needs -o or --svg"};
  const Portability result = portability(data, options);
  write_charts(arguments, result);
  if (arguments.exports_csv) {
    export_csv(arguments, result.problem, "_application_efficiency.csv", efficiency_csv(result));
    export_csv(arguments, result.problem, "_performance_portability.csv", portability_csv(result));
  }
  return {with_flags(printed(arguments, result))};
}

void add_scoring_flags(CLI::App& flags, PortabilityArguments& arguments) {
  PortabilityOptions& options = arguments.options;
  flags.add_option("-n,--name", options.problem, "The problem, or a unique part of its name");
  flags.add_option("-s,--size", arguments.size, "all (the default), a size, avg, best or worst");
  add_choice(flags, "--average-over", options.average_over,
             {{"pp", AverageOver::pp}, {"efficiency", AverageOver::efficiency}},
             "With -s avg (pp)");
  flags.add_option("-i,--include", options.include, "Only descriptions that match")
      ->type_name("REGEX");
  flags.add_option("-x,--exclude", options.exclude, "No descriptions that match")
      ->type_name("REGEX");
  flags.add_option("-p,--precision", options.precision, "Only this precision, such as 32");
  add_choice(flags, "--descriptions", options.descriptions_are_inputs,
             {{"variants", false}, {"inputs", true}}, "What they name, if the rows don't show it");
  flags.add_flag("--remove-description", options.remove_description,
                 "The fastest variant stands for its paradigm");
  flags.add_flag("--non-zero-pp", options.non_zero_pp, "Score over the supported platforms only");
  flags.add_flag("--higher-is-better", options.higher_is_better, "The table holds rates");
  flags.add_option("-c,--complexity-metric", arguments.complexity_metric,
                   "sloc, vocabulary, length, volume, difficulty (the default) or effort");
  flags.add_flag("--complexity-metric-absolute", options.complexity_metric_absolute,
                 "And not as a percentage of plain C++");
  flags.add_option("--correlation", arguments.correlation,
                   "Rank paradigms between problems, by pp or a complexity metric");
}

void add_chart_flags(CLI::App& flags, PortabilityArguments& arguments) {
  ChartOptions& options = arguments.charts;
  flags
      .add_option("-o,--output", arguments.page_files.page,
                  "Write an HTML page, or the one chart as .svg")
      ->type_name("FILE");
  add_page_flags(flags, arguments.page_files, options.title);
  add_list(flags, "--chart", options.charts, "NAME",
           "Only this one: cascade, navchart, combined, heatmap, double-heatmap, boxplot, "
           "time-barplot, complexity-comparison or rank-correlation");
  flags.add_option("--second-size", options.second_size, "Of double-heatmap (the largest)")
      ->type_name("N");
  flags.add_option("--compare-metric", arguments.compare_metric,
                   "Across complexity-comparison (sloc)");
  flags.add_flag("--log-complexity", options.log_complexity, "On logarithmic axes");
}

}  // namespace

void add_portability(Command& command) {
  auto [flags, arguments] =
      command.add("portability", "Score performance portability across platforms", run_portability);
  flags
      .add_option("FILE", arguments.files,
                  "Profiles, ppbcc's CSV files, or a table of platforms by model")
      ->type_name("")
      ->required();
  add_list(flags, "--complexity", arguments.complexity_files, "FILE", "The code's counts");
  add_list(flags, "--kernel", arguments.kernels, "NAME",
           "Only this kernel of the profiles; may be repeated");
  add_scoring_flags(flags, arguments);
  flags.add_flag("-e,--export-to-csv", arguments.exports_csv,
                 "Write the efficiencies and the scores as CSV");
  add_chart_flags(flags, arguments);
}

}  // namespace akin::command
