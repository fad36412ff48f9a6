// `akin explain` says how two kernels differ, and where their time goes.
#include <string>

#include <akin/analysis/explain.hpp>
#include <akin/model/lookup.hpp>

#include "common/comparison.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct ExplainArguments : CommonArguments {
  std::string file;
  Input input;  ///< Its files are set from `file`.
  Source against;
  std::string first;
  std::string second;
  AnalysisOptions options;
};

Comparison profiles_to_explain(const ExplainArguments& arguments) {
  Input input = arguments.input;
  input.files = {arguments.file};
  if (arguments.against.files.empty() && arguments.against.where.empty())
    return {kernels_to_compare(input, arguments.options.features), {}, true};
  return load_comparison(input, arguments.against, arguments.options, "--against");
}

Outcome run_explain(const ExplainArguments& arguments) {
  const Comparison both = profiles_to_explain(arguments);
  const Kernel first = kernel_or_part(both.own, arguments.first);
  const Kernel second =
      kernel_or_part(both.are_same_runs ? both.own : both.other, arguments.second);
  Explanation result = explain(first, second, arguments.options.features);
  for (const Warning& warning : both.own.warnings()) result.warnings.push_back(warning);
  if (!both.are_same_runs) {
    for (const Warning& warning : both.other.warnings())
      result.warnings.push_back({warning.code, "in the runs of --against, " + warning.message});
  }
  for (Warning& warning : result.warnings) warning.message = with_flags(warning.message);
  return {printed(arguments, result)};
}

}  // namespace

void add_explain(Command& command) {
  auto [flags, arguments] =
      command.add("explain", "Say how two kernels differ, and where their time goes", run_explain);
  const auto add_positional = [](CLI::App& app, const char* name, std::string& value,
                                 const char* help) {
    app.add_option(name, value, help)->type_name("")->required();
  };
  add_positional(flags, "FILE", arguments.file,
                 "An akin profile, another profiler's file or a CSV table");
  add_positional(flags, "KERNEL", arguments.first, "A kernel, or a part of one");
  add_positional(flags, "OTHER", arguments.second, "The kernel or part to compare it with");
  add_where(flags, arguments.input);
  add_other_files(flags, "--against", arguments.against, "Take the other kernel from here");
  add_features(flags, arguments.options.features);
}

}  // namespace akin::command
