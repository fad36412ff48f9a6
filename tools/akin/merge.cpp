// `akin merge` adds up the profiles of ranks, workers and passes.
#include <algorithm>
#include <cstddef>
#include <string>

#include <akin/io/json_profile.hpp>
#include <akin/io/merge_files.hpp>
#include <akin/report/messages.hpp>

#include "common/inputs.hpp"
#include "common/outputs.hpp"
#include "common/progress_line.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct MergeArguments : CommonArguments {
  Source input;
  std::string output;
};

Outcome run_merge(const MergeArguments& arguments) {
  const Source& input = arguments.input;
  ProgressLine progress;
  double runs_seen = 0;
  std::size_t runs_read = 0;
  const auto on_run = [&](bool is_merged) {
    // Most files hold one run.
    progress.show("merging", std::min(++runs_seen / static_cast<double>(input.files.size()), 1.0));
    if (is_merged) ++runs_read;
  };
  const Profile merged = merge_files(input.files, {input.where, on_run});
  InputFiles{input.files}.protect_from(arguments.output, input.where.empty());
  require_name_of_profile(arguments.output);
  save(merged, arguments.output);
  const std::size_t runs_written = merged.runs().size();
  if (arguments.json)
    return {json_with_warnings({{"runs_read", runs_read}, {"runs_written", runs_written}},
                               merged.warnings())};
  return {fmt::format("{} run{} merged into {}\n{}", runs_read, runs_read == 1 ? "" : "s",
                      runs_written, to_string(merged.warnings()))};
}

}  // namespace

void add_merge(Command& command) {
  auto [flags, arguments] = command.add(
      "merge", "Add up ranks and workers, and join runs that counted different events", run_merge);
  add_files(flags, arguments.input)
      ->description("Profiles, or a folder of parts that `akin run` left");
  add_output(flags, arguments.output);
}

}  // namespace akin::command
