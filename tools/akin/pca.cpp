// `akin pca` projects the kernels on their principal components.
#include <cstddef>

#include <akin/analysis/pca.hpp>

#include "common/analysis_flags.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct PcaArguments : CommonArguments {
  Input input;
  AnalysisOptions options;
  std::size_t components = 2;
};

Outcome run_pca(const PcaArguments& arguments) {
  const Profile profile = kernels_to_compare(arguments.input, arguments.options.features);
  return {printed(arguments, pca(profile, arguments.components, arguments.options))};
}

}  // namespace

void add_pca(Command& command) {
  auto [flags, arguments] =
      command.add("pca", "Place kernels on their principal components", run_pca);
  add_analysis(flags, arguments.input, arguments.options);
  add_count(flags, "--components", arguments.components, "How many to give (2)");
}

}  // namespace akin::command
