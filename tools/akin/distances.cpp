// `akin distances` lists the distance between each two kernels.
#include <cstddef>

#include <akin/analysis/pairwise.hpp>

#include "common/analysis_flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct DistancesArguments : CommonArguments {
  Input input;
  AnalysisOptions options;
};

Outcome run_distances(const DistancesArguments& arguments) {
  constexpr std::size_t most_printed = 500;
  const Profile profile = kernels_to_compare(arguments.input, arguments.options.features);
  const PairwiseDistances result = pairwise_distances(profile, arguments.options);
  if (!arguments.json && result.kernels.size() > most_printed)
    refuse("a table of distances takes up to {} kernels; give --json", most_printed);
  return {printed(arguments, result)};
}

}  // namespace

void add_distances(Command& command) {
  auto [flags, arguments] =
      command.add("distances", "List the distance between each two kernels", run_distances);
  add_analysis(flags, arguments.input, arguments.options);
}

}  // namespace akin::command
