// `akin join` adds a GPU profile's features to a CPU profile.
#include <cstddef>
#include <string>
#include <vector>

#include <akin/io/json_profile.hpp>
#include <akin/io/kernel_pairs.hpp>
#include <akin/model/join.hpp>

#include "common/inputs.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct JoinArguments : CommonArguments {
  Source cpu;
  Source gpu;
  std::vector<std::string> pairs;
  std::string map_file;
  std::string output;
};

std::vector<KernelPair> kernel_pairs(const JoinArguments& arguments) {
  std::vector<KernelPair> pairs;
  if (!arguments.map_file.empty()) pairs = load_kernel_pairs(arguments.map_file);
  for (const std::string& pair : arguments.pairs) {
    const std::size_t equals = pair.find('=');
    if (equals == std::string::npos) refuse("'{}' is not a pair; write CPU=GPU", pair);
    pairs.push_back({pair.substr(0, equals), pair.substr(equals + 1)});
  }
  return pairs;
}

Outcome run_join(const JoinArguments& arguments) {
  const std::vector<KernelPair> pairs = kernel_pairs(arguments);
  const Profile gpu = runs_of(arguments.gpu);
  if (gpu.has_mixed_labels())
    throw Error{"the GPU's runs have different labels; pick some with --gpu-where"};
  const Joining joining = join(runs_of(arguments.cpu), gpu, pairs);
  // A join keeps the GPU's counts but not its calls and times, so it never replaces the GPU's file.
  InputFiles{arguments.gpu.files, {arguments.map_file}}.protect_from(arguments.output);
  InputFiles{arguments.cpu.files}.protect_from(arguments.output, arguments.cpu.where.empty());
  require_name_of_profile(arguments.output);
  save(joining.profile, arguments.output);
  return {printed(arguments, joining)};
}

}  // namespace

void add_join(Command& command) {
  auto [flags, arguments] =
      command.add("join", "Add a GPU profile's features to a CPU profile", run_join);
  add_files(flags, arguments.cpu);
  add_output(flags, arguments.output);
  add_other_files(flags, "--gpu", arguments.gpu, "The GPU profile")->required();
  add_list(flags, "--pair", arguments.pairs, "CPU=GPU", "A kernel's two names; may be repeated");
  flags.add_option("--map", arguments.map_file, "A CSV file of such pairs")->type_name("FILE");
}

}  // namespace akin::command
