// `akin agreement` compares two clusterings.
#include <string>
#include <vector>

#include <akin/analysis/agreement.hpp>
#include <akin/io/cluster_labels.hpp>

#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct AgreementArguments : CommonArguments {
  std::vector<std::string> files;
};

Outcome run_agreement(const AgreementArguments& arguments) {
  const auto first = load_cluster_labels(arguments.files.at(0));
  const auto second = load_cluster_labels(arguments.files.at(1));
  return {printed(arguments, agreement(first, second))};
}

}  // namespace

void add_agreement(Command& command) {
  auto [flags, arguments] =
      command.add("agreement", "Say how far two clusterings agree", run_agreement);
  flags
      .add_option("FILE", arguments.files,
                  "Two outputs of `akin cluster --json`, or tables of kernels and classes")
      ->type_name("")
      ->expected(2)
      ->required();
}

}  // namespace akin::command
