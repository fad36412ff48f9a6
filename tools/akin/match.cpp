// `akin match` finds each kernel's nearest kernels.
#include <akin/analysis/match.hpp>
#include <akin/model/lookup.hpp>

#include "common/analysis_flags.hpp"
#include "common/comparison.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct MatchArguments : CommonArguments {
  Input input;
  Source against;
  MatchOptions options;
};

Outcome run_match(const MatchArguments& arguments) {
  const Comparison both =
      load_comparison(arguments.input, arguments.against, arguments.options, "--against");
  MatchOptions options = arguments.options;
  options.kernels = full_kernel_names(both.own, arguments.input.kernels);
  return {printed(arguments, match(both.own, both.are_same_runs ? both.own : both.other, options))};
}

}  // namespace

void add_match(Command& command) {
  auto [flags, arguments] = command.add("match", "Find each kernel's nearest kernels", run_match);
  add_analysis(flags, arguments.input, arguments.options);
  add_other_files(flags, "--against", arguments.against,
                  "Look here, and not in the reference suite");
  add_count(flags, "--top", arguments.options.top, "How many matches to list (3)");
  add_least_similarity(flags, arguments.options.least_similarity,
                       "Under this, nothing is close (0.5)");
}

}  // namespace akin::command
