// The `akin` command: its arguments, its output and its exit codes.
#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <sstream>
#include <string>
#include <thread>

#include <akin/detail/render/table.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>

#include "commands.hpp"

namespace {

using akin::command::Arguments;
using akin::command::PortabilityArguments;
using akin::command::Source;

constexpr int bad_usage_or_input = 2;

/// One value each time the option is given, so that file names may follow it.
CLI::Option* add_list(CLI::App& command, const char* name, std::vector<std::string>& values,
                      const char* value_name, const char* help) {
  return command.add_option(name, values, help)->type_name(value_name)->allow_extra_args(false);
}

template <class Count>
void add_count(CLI::App& command, const char* name, Count& count, const char* help,
               int most = 1'000'000'000) {
  command.add_option(name, count, help)->type_name("N")->check(CLI::Range(1, most, ""));
}

void add_choice(CLI::App& command, const char* name, std::string& choice,
                const std::vector<std::string>& choices, const char* help) {
  command.add_option(name, choice, help)->check(CLI::IsMember(choices))->capture_default_str();
}

void add_files(CLI::App& command, Arguments& arguments) {
  command.add_option("FILE", arguments.profile.files, "akin, Caliper, Nsight Compute or CSV files")
      ->type_name("")
      ->required();
  add_list(command, "--where", arguments.profile.where, "KEY=VALUE", "Only runs with this label");
}

void add_output(CLI::App& command, Arguments& arguments) {
  command.add_option("-o,--output", arguments.output, "The file to write")
      ->type_name("FILE")
      ->required();
}

/// The files that the command's own are set against.
CLI::Option* add_side(CLI::App& command, const std::string& name, Source& source,
                      const char* help) {
  CLI::Option* files = command.add_option(name, source.files, help)->type_name("FILE");
  add_list(command, (name + "-where").c_str(), source.where, "KEY=VALUE",
           "Only its runs with this label");
  return files;
}

void add_selection(CLI::App& command, Arguments& arguments) {
  add_list(command, "--kernel", arguments.kernels, "NAME", "Only this kernel; may be repeated");
  add_list(command, "--features", arguments.features, "NAMES",
           "Feature sets or features, with commas between them");
}

void add_input(CLI::App& command, Arguments& arguments) {
  add_files(command, arguments);
  add_selection(command, arguments);
}

void add_scaling(CLI::App& command, Arguments& arguments) {
  add_choice(command, "--scale", arguments.scale, akin::command::scales(),
             "How to scale the features");
  add_choice(command, "--metric", arguments.metric, akin::command::metrics(),
             "How to measure distances");
  add_list(command, "--weight", arguments.weights, "NAME=FACTOR",
           "For a feature or a set; may be repeated");
  add_count(command, "--threads", arguments.threads, "The most threads to use (all cores)", 1024);
}

void add_analysis(CLI::App& command, Arguments& arguments) {
  add_input(command, arguments);
  add_scaling(command, arguments);
}

void add_threshold(CLI::App& command, Arguments& arguments, const char* help) {
  command.add_option("--least-similarity", arguments.least_similarity, help)->type_name("S");
}

void add_run(CLI::App& command, Arguments& arguments) {
  add_output(command, arguments);
  add_count(command, "--repeat", arguments.repeat, "How many runs to make (1)", 1000);
  command.add_flag("--keep-going", arguments.keeps_going,
                   "Repeat even if the program exits with a code other than 0");
  command.add_option("PROGRAM", arguments.program, "With its arguments, after --")
      ->type_name("")
      ->required();
}

void add_match(CLI::App& command, Arguments& arguments) {
  add_analysis(command, arguments);
  add_side(command, "--against", arguments.against, "Look here, and not in the reference suite");
  add_count(command, "--top", arguments.top, "How many matches to list (3)");
  add_threshold(command, arguments, "Under this, nothing is close (0.5)");
}

void add_cluster(CLI::App& command, Arguments& arguments) {
  add_analysis(command, arguments);
  add_choice(command, "--method", arguments.method, akin::command::methods(), "How to cluster");
  add_count(command, "-k", arguments.k, "How many clusters (as --criterion chooses)");
  command.add_option("--height", arguments.height, "Cut the hierarchy here")->type_name("H");
  add_choice(command, "--criterion", arguments.criterion, akin::command::criteria(),
             "What chooses k");
  add_count(command, "--most-k", arguments.most_k, "The most clusters to try (10)", 100);
  add_count(command, "--starts", arguments.starts, "Of k-means (50)", 100'000);
  command.add_option("--seed", arguments.seed, "Of k-means and the gap statistic (0)")
      ->type_name("N");
}

void add_agreement(CLI::App& command, Arguments& arguments) {
  command.add_option("FILE", arguments.profile.files, "Two outputs of `akin cluster --json`")
      ->type_name("")
      ->expected(2)
      ->required();
}

void add_coverage(CLI::App& command, Arguments& arguments) {
  add_analysis(command, arguments);
  add_side(command, "--by", arguments.against, "The proxy (the reference suite)");
  add_threshold(command, arguments, "From this, a kernel is covered (0.5)");
}

void add_sizes(CLI::App& command, Arguments& arguments) {
  add_analysis(command, arguments);
  add_threshold(command, arguments, "Between any two stable sizes (0.95)");
}

void add_pca(CLI::App& command, Arguments& arguments) {
  add_analysis(command, arguments);
  add_count(command, "--components", arguments.components, "How many to give (2)");
}

void add_diff(CLI::App& command, Arguments& arguments) {
  add_side(command, "--baseline", arguments.baseline, "The runs before the change")->required();
  command.add_option("--current", arguments.profile.files, "The runs after it")
      ->type_name("FILE")
      ->required();
  add_list(command, "--where", arguments.profile.where, "KEY=VALUE", "Only runs with this label");
  add_list(
      command, "--fail-on", arguments.fail_on, "VERDICTS",
      "Which exit with 1: changed (the default), slower, faster, unsure, added, removed or none");
  command
      .add_option("--least-distance", arguments.least_distance,
                  "The smallest change of character to report (0.1)")
      ->type_name("D");
  command
      .add_option("--least-time-change", arguments.least_time_change,
                  "The smallest change of time to report (0.1, a tenth)")
      ->type_name("SHARE");
  command
      .add_option("--spreads", arguments.spreads,
                  "How many of its own spreads a kernel must move too (5)")
      ->type_name("N");
  command.add_option("--format", arguments.format, "What to print (text)")
      ->check(CLI::IsMember({"text", "markdown", "junit"}))
      ->excludes("--json");
  command.add_option("--markdown", arguments.markdown, "Also write Markdown to this file")
      ->type_name("FILE");
  command.add_option("--junit", arguments.junit, "Also write JUnit XML to this file")
      ->type_name("FILE");
  add_selection(command, arguments);
  add_scaling(command, arguments);
}

void add_page(CLI::App& command, Arguments& arguments) {
  command.add_option("--svg", arguments.svg_folder, "Also write each figure to this folder")
      ->type_name("FOLDER");
  command.add_option("--title", arguments.title, "Of the page")->type_name("TEXT");
}

void add_report(CLI::App& command, Arguments& arguments) {
  add_cluster(command, arguments);
  add_output(command, arguments);
  add_page(command, arguments);
  add_side(command, "--by", arguments.against, "A proxy, whose coverage to show");
  add_side(command, "--baseline", arguments.baseline, "Earlier runs, to show side by side");
  for (const std::string side : {"--by", "--baseline"})
    command.get_option(side + "-where")->needs(side);
}

void add_predict(CLI::App& command, Arguments& arguments) {
  add_analysis(command, arguments);
  command.get_option("FILE")->required(false);
  add_side(command, "--reference", arguments.reference,
           "The benchmarks on the application's machine")
      ->required();
  add_side(command, "--target", arguments.target, "The benchmarks on the other machine")
      ->required();
  command.add_flag("--validate", arguments.validates,
                   "Hold out each group of benchmarks, and print the error");
  add_count(command, "--neighbours", arguments.neighbours, "How many to go by (8)");
  command.add_option("--confidence", arguments.confidence, "Of the intervals (0.8)")
      ->type_name("SHARE");
  add_threshold(command, arguments, "Under this, nothing is close (0.5)");
}

void add_place(CLI::App& command, Arguments& arguments) {
  add_files(command, arguments);
  add_list(command, "--kernel", arguments.kernels, "NAME", "Only these stages, in this order");
  command
      .add_option("--move-seconds", arguments.move_seconds,
                  "The cost of each move between devices (0)")
      ->type_name("S");
  add_list(command, "--move", arguments.moves, "STAGE=S",
           "The cost of a move just before this stage");
}

void add_scoring(CLI::App& command, PortabilityArguments& own) {
  command.add_option("-n,--name", own.problem, "The problem, or a unique part of its name");
  command.add_option("-s,--size", own.size, "all (the default), a size, avg, best or worst");
  add_choice(command, "--average-over", own.average_over, {"pp", "efficiency"}, "With -s avg (pp)");
  command.add_option("-i,--include", own.include, "Only descriptions that match")
      ->type_name("REGEX");
  command.add_option("-x,--exclude", own.exclude, "No descriptions that match")->type_name("REGEX");
  command.add_option("-p,--precision", own.precision, "Only this precision, such as 32");
  add_choice(command, "--descriptions", own.descriptions, {"variants", "inputs"},
             "What they name, if the rows don't show it");
  command.add_flag("--remove-description", own.remove_description,
                   "The fastest variant stands for its paradigm");
  command.add_flag("--non-zero-pp", own.non_zero_pp, "Score over the supported platforms only");
  command.add_flag("--higher-is-better", own.higher_is_better, "The table holds rates");
  command.add_option("-c,--complexity-metric", own.complexity_metric,
                     "sloc, vocabulary, length, volume, difficulty (the default) or effort");
  command.add_flag("--complexity-metric-absolute", own.complexity_metric_absolute,
                   "And not as a percentage of plain C++");
  command.add_option("--correlation", own.correlation,
                     "Rank paradigms between problems, by pp or a complexity metric");
}

void add_portability(CLI::App& command, Arguments& arguments) {
  PortabilityArguments& own = arguments.portability;
  command
      .add_option("FILE", arguments.profile.files,
                  "Profiles, ppbcc's CSV files, or a table of platforms by model")
      ->type_name("")
      ->required();
  add_list(command, "--complexity", arguments.complexity.files, "FILE", "The code's counts");
  add_list(command, "--kernel", arguments.kernels, "NAME",
           "Only this kernel of the profiles; may be repeated");
  add_scoring(command, own);
  command.add_flag("-e,--export-to-csv", own.exports,
                   "Write the efficiencies and the scores as CSV");
  command
      .add_option("-o,--output", arguments.output, "Write an HTML page, or the one chart as .svg")
      ->type_name("FILE");
  add_page(command, arguments);
  add_list(command, "--chart", own.charts, "NAME",
           "Only this one: cascade, navchart, combined, heatmap, double-heatmap, boxplot, "
           "time-barplot, complexity-comparison or rank-correlation");
  command.add_option("--second-size", own.second_size, "Of double-heatmap (the largest)")
      ->type_name("N");
  command.add_option("--compare-metric", own.compare_metric, "Across complexity-comparison (sloc)");
  command.add_flag("--log-complexity", own.log_complexity, "On logarithmic axes");
}

void add_convert(CLI::App& command, Arguments& arguments) {
  add_input(command, arguments);
  add_output(command, arguments);
  add_choice(command, "--format", arguments.format, {"csv", "json", "cali"},
             "Unless the output's name says it");
}

void add_doctor(CLI::App& command, Arguments& arguments) {
  CLI::Option* check = command.add_flag("--check", arguments.checks,
                                        "Run kernels of known nature, and judge the readings");
  add_list(command, "--require", arguments.required, "NAME",
           "Fail if a check of this back end is skipped")
      ->delimiter(',')
      ->check(CLI::IsMember(akin::command::backend_names()))
      ->needs(check);
  command.add_option("-o,--output", arguments.output, "Keep the raw readings")
      ->type_name("FILE")
      ->needs(check);
}

void add_merge(CLI::App& command, Arguments& arguments) {
  add_files(command, arguments);
  command.get_option("FILE")->description("Profiles, or a folder of parts that `akin run` left");
  add_output(command, arguments);
}

void add_join(CLI::App& command, Arguments& arguments) {
  add_files(command, arguments);
  add_output(command, arguments);
  add_side(command, "--gpu", arguments.gpu, "The GPU profile")->required();
  add_list(command, "--pair", arguments.pairs, "CPU=GPU", "A kernel's two names; may be repeated");
  command.add_option("--map", arguments.map, "A CSV file of such pairs")->type_name("FILE");
}

void add_commands(CLI::App& app, Arguments& arguments, std::string& output) {
  using namespace akin::command;
  const auto add = [&](const char* name, std::string (*work)(const Arguments&),
                       void (*add_options)(CLI::App&, Arguments&), const char* help) {
    CLI::App& command = *app.add_subcommand(name, help);
    command.add_flag("--json", arguments.json, "Print JSON");
    command.callback([&, work] { output = work(arguments); });
    add_options(command, arguments);
  };
  add("doctor", doctor, add_doctor, "Say which back ends run on this machine, and why");
  add("run", run, add_run, "Profile a program that has Kokkos kernels or scopes");
  add("show", show, add_input, "List kernels with their times, limits and features");
  add("match", match, add_match, "Find each kernel's nearest kernels");
  add("coverage", coverage, add_coverage, "Say how much of an application a proxy stands for");
  add("cluster", cluster, add_cluster, "Sort kernels into kinds");
  add("agreement", agreement, add_agreement, "Say how far two clusterings agree");
  add("sizes", sizes, add_sizes, "Find the size from which each kernel's features stay put");
  add("distances", distances, add_analysis, "List the distance between each two kernels");
  add("pca", pca, add_pca, "Place kernels on their principal components");
  add("diff", diff, add_diff, "Check whether kernels changed character or got slower");
  add("report", report, add_report, "Write one HTML page with the answer, figures and tables");
  add("predict", predict, add_predict, "Predict an application's time on another machine");
  add("place", place, add_place, "Find the best device for each stage of an application");
  add("portability", portability, add_portability,
      "Score performance portability across platforms");
  add("convert", convert, add_convert, "Write any input as an akin profile, CSV or a Caliper file");
  add("merge", merge, add_merge,
      "Add up ranks and workers, and join runs that counted different events");
  add("join", join, add_join, "Add a GPU profile's features to a CPU profile");
}

std::string advice_on_extras(const CLI::App& app) {
  if (app.got_subcommand("run")) return "the program and its own options go after --";
  const std::vector<std::string> words = app.remaining();
  if (!app.get_subcommands().empty() || words.empty() || words.front()[0] == '-')
    return "see --help";
  std::vector<std::string_view> names;
  for (const CLI::App* command : app.get_subcommands({})) names.emplace_back(command->get_name());
  return fmt::format("'{}' is no command; {}", words.front(),
                     akin::detail::suggest(words.front(), names));
}

std::string output_of(int argc, char** argv) {
  CLI::App app{"Tells whether two kernels use the machine the same way.", "akin"};
  app.set_version_flag("--version", "akin " AKIN_VERSION);
  app.require_subcommand(0, 1);  // requiring one would hide the name of a mistyped command
  Arguments arguments;
  arguments.threads = std::thread::hardware_concurrency();
  std::string output;
  add_commands(app, arguments, output);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    app.exit(help_or_version, text);
    return text.str();
  } catch (const CLI::ExtrasError& error) {
    akin::detail::fail("{}; {}", error.what(), advice_on_extras(app));
  } catch (const CLI::ParseError& error) {
    akin::detail::fail("{}; see --help", error.what());
  }
  if (app.get_subcommands().empty()) {
    throw akin::Error{"name a command, such as show, match or cluster; see --help"};
  }
  return output;
}

void print(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0) {
    akin::detail::fail("can't write to standard output: {}", std::strerror(errno));
  }
}

}  // namespace

int main(int argc, char** argv) try {
  try {
    print(output_of(argc, argv));
    return 0;
  } catch (const akin::command::Failed& failure) {
    print(failure.output);
    return failure.exit_code;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "akin: %s\n", akin::detail::printable(error.what()).c_str());
  return bad_usage_or_input;
}
