// `akin convert` writes any input in another format.
#include <CLI/CLI.hpp>
#include <cstdio>
#include <string>
#include <vector>

#include <akin/io/caliper_writer.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/table_writer.hpp>
#include <akin/report/messages.hpp>

#include "common/inputs.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct ConvertArguments : CommonArguments {
  Input input;
  FeatureNames features;
  std::string output;
  std::string format;
};

std::string format_to_write(const ConvertArguments& arguments) {
  if (!arguments.format.empty()) return arguments.format;
  for (std::string format : {"csv", "json", "cali"}) {
    if (has_ending(arguments.output, {'.' + format})) return format;
  }
  refuse("'{}' doesn't end in .csv, .json or .cali; give --format", arguments.output);
}

Outcome run_convert(const ConvertArguments& arguments) {
  const Input& input = arguments.input;
  const std::string format = format_to_write(arguments);
  if (format != "csv" && !arguments.features.empty())
    throw Error{"--features is for CSV; the other formats keep all"};
  const Profile profile = named_kernels(runs_of(input), input);
  const bool keeps_all = format == "json" && input.kernels.empty() && input.where.empty();
  InputFiles{input.files}.protect_from(arguments.output, keeps_all);
  if (format == "csv") save_csv(profile, arguments.output, arguments.features);
  if (format == "cali") save_caliper(profile, arguments.output);
  if (format == "json") save(profile, arguments.output);
  const std::vector<Warning> warnings = profile.warnings_of_runs();
  if (arguments.json)
    return {json_with_warnings({{"runs_written", profile.runs().size()}}, warnings)};
  std::fputs(to_string(warnings).c_str(), stderr);  // The file may be standard output.
  return {};
}

}  // namespace

void add_convert(Command& command) {
  auto [flags, arguments] = command.add(
      "convert", "Write any input as an akin profile, CSV or a Caliper file", run_convert);
  add_files(flags, arguments.input);
  add_kernels_and_features(flags, arguments.input, arguments.features);
  add_output(flags, arguments.output);
  flags.add_option("--format", arguments.format, "Unless the output's name says it")
      ->check(CLI::IsMember({"csv", "json", "cali"}));
}

}  // namespace akin::command
