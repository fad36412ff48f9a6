// `akin diff` compares runs with a baseline, and exits with 1 if a kernel fails.
#include <CLI/CLI.hpp>
#include <filesystem>
#include <set>
#include <string>
#include <system_error>
#include <vector>

#include <akin/analysis/diff.hpp>
#include <akin/model/lookup.hpp>
#include <akin/report/diff_junit.hpp>
#include <akin/report/diff_markdown.hpp>
#include <akin/report/names.hpp>

#include "common/analysis_flags.hpp"
#include "common/messages.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct DiffArguments : CommonArguments {
  Source baseline;
  Input current;
  DiffOptions options;
  std::vector<std::string> fail_on;
  std::string format;
  std::string markdown_file;
  std::string junit_file;
};

std::set<Verdict> verdicts_named(const std::vector<std::string>& lists) {
  const auto known = verdict_names();
  std::set<Verdict> verdicts;
  for (const std::string& name : items_in(comma_list(lists))) {
    if (name == "none") continue;
    if (known.count(name) == 0 || name == "same") {
      refuse(
          "can't fail on '{}'; choose from changed, slower, faster, unsure, added, removed and "
          "none",
          name);
    }
    verdicts.insert(known.at(name));
  }
  if (verdicts.empty() && lists.back() != "none") throw Error{"--fail-on needs a verdict, or none"};
  return verdicts;
}

/// A project's first check has no baseline yet, so this says how to make one.
void require_baseline(const Source& baseline) {
  for (const std::string& file : baseline.files) {
    if (std::error_code unknown; std::filesystem::exists(file, unknown) || unknown) continue;
    refuse(
        "there is no baseline '{}'; make one with `akin run --repeat 5`, or with the CMake target "
        "that ends in _baseline",
        file);
  }
}

Outcome run_diff(const DiffArguments& arguments) {
  DiffOptions options = arguments.options;
  if (!arguments.fail_on.empty()) {
    options.fail_on = verdicts_named(arguments.fail_on);
    options.falls_back_on_times = false;
  }
  const Profile current = runs_of(arguments.current);
  require_baseline(arguments.baseline);
  options.kernels = full_kernel_names(current, arguments.current.kernels);
  Diff result =
      diff(other_runs(arguments.baseline, arguments.current, "--baseline"), current, options);
  for (Warning& warning : result.warnings) warning.message = with_flags(warning.message);

  const InputFiles inputs{arguments.current.files, arguments.baseline.files};
  if (!arguments.markdown_file.empty())
    inputs.write_elsewhere(arguments.markdown_file, markdown_report(result));
  if (!arguments.junit_file.empty())
    inputs.write_elsewhere(arguments.junit_file, junit_report(result));
  const int exit_code = result.failures > 0 ? 1 : 0;
  if (arguments.format == "markdown") return {markdown_report(result), exit_code};
  if (arguments.format == "junit") return {junit_report(result), exit_code};
  return {printed(arguments, result), exit_code};
}

}  // namespace

void add_diff(Command& command) {
  auto [flags, arguments] =
      command.add("diff", "Check whether kernels changed character or got slower", run_diff);
  DiffOptions& options = arguments.options;
  add_other_files(flags, "--baseline", arguments.baseline, "The runs before the change")
      ->required();
  flags.add_option("--current", arguments.current.files, "The runs after it")
      ->type_name("FILE")
      ->required();
  add_where(flags, arguments.current);
  add_list(flags, "--fail-on", arguments.fail_on, "VERDICTS",
           "Which exit with 1: changed, slower, faster, unsure, added, removed or none (changed; "
           "slower for imports that have only times)");
  add_value(flags, "--least-distance", options.least_distance, "D",
            "The smallest change of character to report (0.1)");
  add_value(flags, "--least-time-change", options.least_time_change, "SHARE",
            "The smallest change of time to report (0.1, a tenth)");
  add_value(flags, "--spreads", options.spreads, "N",
            "How many of its own spreads a kernel must move too (5)");
  flags.add_option("--format", arguments.format, "What to print (text)")
      ->check(CLI::IsMember({"text", "markdown", "junit"}))
      ->excludes("--json");
  flags.add_option("--markdown", arguments.markdown_file, "Also write Markdown to this file")
      ->type_name("FILE");
  flags.add_option("--junit", arguments.junit_file, "Also write JUnit XML to this file")
      ->type_name("FILE");
  add_analysis_options(flags, arguments.current, options);
}

}  // namespace akin::command
