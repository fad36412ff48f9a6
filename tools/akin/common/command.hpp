// How a subcommand joins the command line, and what it gives back.
#pragma once

#include <CLI/CLI.hpp>
#include <memory>
#include <string>
#include <utility>

namespace akin::command {

/// What a subcommand prints on standard output, and the command's exit code.
struct Outcome {
  std::string output;
  int exit_code = 0;
};

/// The flags that every subcommand has.
struct CommonArguments {
  bool json = false;
};

/// The command line with its subcommands. Parsing it runs the subcommand that it names.
struct Command {
  /// Adds a subcommand. The caller binds the subcommand's own flags to the arguments that this
  /// returns, and `action` receives those arguments once they are parsed.
  template <class Arguments>
  std::pair<CLI::App&, Arguments&> add(const char* name, const char* help,
                                       Outcome (*action)(const Arguments&)) {
    const auto arguments = std::make_shared<Arguments>();
    CLI::App& flags = *app.add_subcommand(name, help);
    flags.add_flag("--json", arguments->json, "Print JSON");
    flags.callback([this, action, arguments] { outcome = action(*arguments); });
    return {flags, *arguments};
  }

  CLI::App app{"Tells whether two kernels use the machine the same way.", "akin"};
  Outcome outcome;
};

}  // namespace akin::command
