// `akin predict` predicts an application's time on another machine.
#include <akin/analysis/predict.hpp>

#include "common/analysis_flags.hpp"
#include "common/messages.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct PredictArguments : CommonArguments {
  Input application;
  Source reference;
  Source target;
  PredictOptions options;
};

Outcome run_predict(const PredictArguments& arguments) {
  const Input& input = arguments.application;
  const PredictOptions& options = arguments.options;
  const Profile reference = other_runs(arguments.reference, input, "--reference");
  const Profile target = other_runs(arguments.target, input, "--target");
  if (input.files.empty()) {
    if (!options.validate) throw Error{"name the application's files, or give --validate"};
    return {
        printed(arguments, validate_prediction(named_kernels(reference, input), target, options))};
  }
  const Profile application = kernels_to_compare(input, options.features);
  return {with_flags(printed(arguments, predict(application, reference, target, options)))};
}

}  // namespace

void add_predict(Command& command) {
  auto [flags, arguments] =
      command.add("predict", "Predict an application's time on another machine", run_predict);
  PredictOptions& options = arguments.options;
  add_files(flags, arguments.application)->required(false);
  add_analysis_options(flags, arguments.application, options);
  add_other_files(flags, "--reference", arguments.reference,
                  "The benchmarks on the application's machine")
      ->required();
  add_other_files(flags, "--target", arguments.target, "The benchmarks on the other machine")
      ->required();
  flags.add_flag("--validate", options.validate,
                 "Hold out each group of benchmarks, and print the error");
  add_count(flags, "--neighbours", options.neighbours, "How many to go by (8)");
  add_value(flags, "--confidence", options.confidence, "SHARE", "Of the intervals (0.8)");
  add_least_similarity(flags, options.least_similarity, "Under this, nothing is close (0.5)");
}

}  // namespace akin::command
