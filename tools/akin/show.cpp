// `akin show` lists a profile's kernels.
#include "common/inputs.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct ShowArguments : CommonArguments {
  Input input;
  FeatureNames features;
};

Outcome run_show(const ShowArguments& arguments) {
  const Profile profile = runs_of(arguments.input);
  const auto kernels = full_kernel_names(profile, arguments.input.kernels);
  return {with_flags(printed(arguments, profile, arguments.features, kernels))};
}

}  // namespace

void add_show(Command& command) {
  auto [flags, arguments] =
      command.add("show", "List kernels with their times, limits and features", run_show);
  add_files(flags, arguments.input);
  add_kernels_and_features(flags, arguments.input, arguments.features);
}

}  // namespace akin::command
