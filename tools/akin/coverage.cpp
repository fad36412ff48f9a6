// `akin coverage` says how much of an application a proxy represents.
#include <utility>

#include <akin/analysis/coverage.hpp>

#include "common/analysis_flags.hpp"
#include "common/comparison.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct CoverageArguments : CommonArguments {
  Input input;
  Source proxy;
  CoverageOptions options;
};

Outcome run_coverage(const CoverageArguments& arguments) {
  Comparison both = load_comparison(arguments.input, arguments.proxy, arguments.options, "--by");
  const Profile application = named_kernels(std::move(both.own), arguments.input);
  return {printed(arguments, coverage(application, both.other, arguments.options))};
}

}  // namespace

void add_coverage(Command& command) {
  auto [flags, arguments] =
      command.add("coverage", "Say how much of an application a proxy stands for", run_coverage);
  add_analysis(flags, arguments.input, arguments.options);
  add_other_files(flags, "--by", arguments.proxy, "The proxy (the reference suite)");
  add_least_similarity(flags, arguments.options.least_similarity,
                       "From this, a kernel is covered (0.5)");
}

}  // namespace akin::command
