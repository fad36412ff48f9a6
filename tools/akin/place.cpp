// `akin place` finds the best device for each stage of an application.
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/place.hpp>
#include <akin/model/lookup.hpp>

#include "common/inputs.hpp"
#include "common/outputs.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct PlaceArguments : CommonArguments {
  Input input;
  PlaceOptions options;
  std::vector<std::string> moves;
};

Outcome run_place(const PlaceArguments& arguments) {
  PlaceOptions options = arguments.options;
  for (const std::string& move : arguments.moves) {
    const std::size_t equals = move.rfind('=');
    const std::optional<double> seconds = number_in(move.substr(equals + 1));
    if (equals == std::string::npos || !seconds)
      refuse("'{}' is no cost of a move; write STAGE=SECONDS", move);
    options.move_seconds_before[move.substr(0, equals)] = *seconds;
  }
  const Profile profile = runs_of(arguments.input);
  const std::vector<std::string> stages = full_kernel_names(profile, arguments.input.kernels);
  return {printed(arguments, place_kernels(profile, stages, options))};
}

}  // namespace

void add_place(Command& command) {
  auto [flags, arguments] =
      command.add("place", "Find the best device for each stage of an application", run_place);
  add_files(flags, arguments.input);
  add_list(flags, "--kernel", arguments.input.kernels, "NAME", "Only these stages, in this order");
  flags
      .add_option("--move-seconds", arguments.options.move_seconds,
                  "The cost of each move between devices (0)")
      ->type_name("S");
  add_list(flags, "--move", arguments.moves, "STAGE=S",
           "The cost of a move just before this stage");
}

}  // namespace akin::command
