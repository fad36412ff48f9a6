// The commands that compare machines: predict, place and portability.
#include <algorithm>
#include <cctype>
#include <filesystem>

#include <akin/analysis/place.hpp>
#include <akin/analysis/predict.hpp>
#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/portability/complexity.hpp>
#include <akin/detail/portability/rank_correlation.hpp>
#include <akin/detail/predict/report/placement_json.hpp>
#include <akin/detail/predict/report/prediction_json.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/io/load_timings.hpp>
#include <akin/report/diff_text.hpp>
#include <akin/report/explanation_text.hpp>
#include <akin/report/portability_csv.hpp>
#include <akin/report/portability_html.hpp>
#include <akin/report/portability_text.hpp>
#include <akin/report/text.hpp>

#include "options.hpp"
#include "outputs.hpp"

namespace akin::command {
namespace {

using detail::p3::complexity_metric_named;

void choose_sizes(PortabilityOptions& options, const std::string& size) {
  const std::map<std::string, SizeRule> rules{
      {"all", SizeRule::all},      {"avg", SizeRule::average}, {"average", SizeRule::average},
      {"mean", SizeRule::average}, {"best", SizeRule::best},   {"worst", SizeRule::worst}};
  const auto rule = rules.find(detail::lower_case(size));
  const auto number = detail::parse_number<double>(size);
  if (rule == rules.end() && !number)
    detail::fail("the size '{}' is no number, nor all, avg, best or worst", size);
  options.size = number;
  if (!number) options.size_rule = rule->second;
}

RankCorrelationOptions portability_options(const PortabilityArguments& arguments) {
  RankCorrelationOptions options;
  options.problem = arguments.problem;
  options.problems = detail::list_items(arguments.problem);
  choose_sizes(options, arguments.size);
  if (!arguments.average_over.empty())
    options.average_over =
        arguments.average_over == "pp" ? AverageOver::pp : AverageOver::efficiency;
  options.include = arguments.include;
  options.exclude = arguments.exclude;
  const auto bits = detail::parse_number<double>(arguments.precision);
  options.precision = bits ? fmt::format("{:g}", *bits) : arguments.precision;
  if (!arguments.descriptions.empty())
    options.descriptions_are_inputs = arguments.descriptions == "inputs";
  options.remove_description = arguments.remove_description;
  options.non_zero_pp = arguments.non_zero_pp;
  options.higher_is_better = arguments.higher_is_better;
  options.complexity_metric_absolute = arguments.complexity_metric_absolute;
  options.by_complexity = detail::lower_case(arguments.correlation.value_or("pp")) != "pp";
  options.complexity_metric = complexity_metric_named(arguments.complexity_metric.value_or(
      options.by_complexity ? *arguments.correlation : "difficulty"));
  if (options.by_complexity &&
      options.complexity_metric != complexity_metric_named(*arguments.correlation))
    throw Error{"-c and --correlation name different metrics"};
  return options;
}

Timings timings_for(const Arguments& arguments) {
  Timings data = load_timings(arguments.profile.files);
  const std::vector<CodeCounts> code = load_timings(arguments.complexity.files).code;
  data.code.insert(data.code.end(), code.begin(), code.end());
  if (code.empty() && !arguments.complexity.files.empty())
    throw Error{
        "--complexity takes a CSV file with the columns Name, Framework, SLOC, n1, n2, N1 and N2"};
  if (data.code.empty() && arguments.portability.complexity_metric)
    throw Error{"-c needs the code's counts; give --complexity"};
  if (arguments.kernels.empty()) return data;
  std::vector<std::string_view> known;
  for (const Timing& timing : data.timings) {
    if (timing.kernel) known.emplace_back(timing.kernel->name);
  }
  for (const std::string& name : arguments.kernels) {
    if (std::count(known.begin(), known.end(), name) == 0)
      detail::fail("no kernel is named '{}'; {}", name,
                   detail::suggest(name, detail::distinct(known)));
  }
  const auto is_unwanted = [&](const Timing& timing) {
    return !timing.kernel ||
           std::count(arguments.kernels.begin(), arguments.kernels.end(), timing.kernel->name) == 0;
  };
  data.timings.erase(std::remove_if(data.timings.begin(), data.timings.end(), is_unwanted),
                     data.timings.end());
  return data;
}

/// Beside the output, or else named after the problem, which mustn't choose a folder.
std::string export_prefix(const Arguments& arguments, std::string problem) {
  if (!arguments.output.empty()) return std::filesystem::path{arguments.output}.replace_extension();
  std::replace_if(
      problem.begin(), problem.end(), [](unsigned char c) { return std::isalnum(c) == 0; }, '_');
  return detail::lower_case(problem);
}

void export_csv(const Arguments& arguments, const std::string& path, const std::string& text) {
  write_output(arguments, path, text);
  detail::log_line("wrote " + path);
}

template <class Result>
void write_charts(const Arguments& arguments, const Result& result) {
  const PortabilityArguments& own = arguments.portability;
  ChartOptions options{arguments.title.value_or(ChartOptions{}.title), own.charts, own.second_size,
                       complexity_metric_named(own.compare_metric), own.log_complexity};
  if (!arguments.output.empty() || !arguments.svg_folder.empty())
    write_report(arguments, html_report(result, options));
}

std::string correlate(const Arguments& arguments, const Timings& data,
                      const RankCorrelationOptions& options) {
  if (arguments.portability.charts.size() > 1)
    throw Error{"rank-correlation is of several problems, so it goes with no other chart"};
  const RankCorrelation result = rank_correlation(data, options);
  write_charts(arguments, result);
  if (arguments.portability.exports)
    export_csv(arguments, export_prefix(arguments, "problems") + "_rank_correlation.csv",
               correlation_csv(result));
  return printed(arguments, result);
}

}  // namespace

std::string predict(const Arguments& arguments) {
  auto options = options_with_threshold<PredictOptions>(arguments);
  options.neighbours = arguments.neighbours.value_or(options.neighbours);
  options.confidence = arguments.confidence.value_or(options.confidence);
  const Profile reference = other_side(arguments.reference, arguments, "--reference");
  const Profile target = other_side(arguments.target, arguments, "--target");
  if (arguments.profile.files.empty()) {
    if (!arguments.validates) throw Error{"name the application's files, or give --validate"};
    return printed(arguments,
                   validate_prediction(named_kernels(reference, arguments), target, options));
  }
  const Prediction prediction =
      akin::predict(kernels_to_compare(arguments), reference, target, options);
  if (!arguments.validates) return printed(arguments, prediction);
  const Validation validation = validate_prediction(reference, target, options);
  return arguments.json ? detail::validated_prediction_json(prediction, validation)
                        : to_string(prediction) + '\n' + to_string(validation);
}

std::string place(const Arguments& arguments) {
  PlaceOptions options;
  options.move_seconds = arguments.move_seconds;
  for (const std::string& move : arguments.moves) {
    const std::size_t equals = move.rfind('=');
    const auto seconds = detail::parse_number<double>(std::string_view{move}.substr(equals + 1));
    if (equals == std::string::npos || !seconds)
      detail::fail("'{}' is no cost of a move; write STAGE=SECONDS", move);
    options.move_seconds_before[move.substr(0, equals)] = *seconds;
  }
  const Profile profile = named_kernels(runs_of(arguments.profile), arguments);
  std::vector<Stage> stages = stages_of(profile);
  const std::vector<std::string> order = whole_names(profile, arguments.kernels);
  if (detail::distinct(order) != order)
    throw Error{"a stage may be named only once, as its time is that of all its calls"};
  const auto place_of = [&](const Stage& stage) {
    return std::find(order.begin(), order.end(), stage.name);
  };
  std::stable_sort(stages.begin(), stages.end(),
                   [&](const Stage& a, const Stage& b) { return place_of(a) < place_of(b); });
  const Placement placement = akin::place(stages, options);
  const std::vector<Warning> warnings = warnings_of_runs(profile);
  if (arguments.json) {
    nlohmann::json report = detail::placement_report(placement);
    report["warnings"] = detail::warnings_report(warnings);
    return detail::report_text(report);
  }
  std::string report = to_string(placement);
  detail::add_paragraph(report, detail::warning_lines(warnings));
  return report;
}

std::string portability(const Arguments& arguments) {
  const PortabilityArguments& own = arguments.portability;
  const RankCorrelationOptions options = portability_options(own);
  const Timings data = timings_for(arguments);
  if (own.correlation || std::count(own.charts.begin(), own.charts.end(), "rank-correlation") > 0)
    return correlate(arguments, data, options);
  if (!own.charts.empty() && arguments.output.empty() && arguments.svg_folder.empty())
    throw Error{"--chart needs -o or --svg"};
  const Portability result = akin::portability(data, options);
  write_charts(arguments, result);
  if (own.exports) {
    const std::string prefix = export_prefix(arguments, result.problem);
    export_csv(arguments, prefix + "_application_efficiency.csv", efficiency_csv(result));
    export_csv(arguments, prefix + "_performance_portability.csv", portability_csv(result));
  }
  return printed(arguments, result);
}

}  // namespace akin::command
