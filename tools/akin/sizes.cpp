// `akin sizes` finds the problem size from which each kernel's features are stable.
#include <akin/analysis/size_stability.hpp>

#include "common/analysis_flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct SizesArguments : CommonArguments {
  Input input;
  SizeStabilityOptions options;
};

Outcome run_sizes(const SizesArguments& arguments) {
  const Profile sweep = named_kernels(runs_of(arguments.input), arguments.input);
  return {printed(arguments, size_stability(sweep, arguments.options))};
}

}  // namespace

void add_sizes(Command& command) {
  auto [flags, arguments] =
      command.add("sizes", "Find the size from which each kernel's features stay put", run_sizes);
  add_analysis(flags, arguments.input, arguments.options);
  add_least_similarity(flags, arguments.options.least_similarity,
                       "Between any two stable sizes (0.95)");
}

}  // namespace akin::command
