// `akin cluster` groups the kernels that use the machine alike.
#include <akin/analysis/cluster.hpp>

#include "common/analysis_flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct ClusterArguments : CommonArguments {
  Input input;
  ClusterOptions options;
};

Outcome run_cluster(const ClusterArguments& arguments) {
  const Profile profile = kernels_to_compare(arguments.input, arguments.options.features);
  return {printed(arguments, cluster(profile, arguments.options))};
}

}  // namespace

void add_cluster(Command& command) {
  auto [flags, arguments] = command.add("cluster", "Sort kernels into kinds", run_cluster);
  add_clustering(flags, arguments.input, arguments.options);
}

}  // namespace akin::command
