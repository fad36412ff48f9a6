// The `akin` command: its list of subcommands, and how errors become exit codes.
#include <CLI/CLI.hpp>
#include <cerrno>
#include <cstdio>
#include <cstring>
#include <exception>
#include <new>
#include <sstream>
#include <string>
#include <utility>
#include <vector>

#include <akin/report/messages.hpp>
#include <akin/report/names.hpp>

#include "common/messages.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

/// In the order of --help.
void add_subcommands(Command& command) {
  for (const auto add :
       {add_doctor, add_run, add_show, add_match, add_explain, add_coverage, add_cluster,
        add_agreement, add_sizes, add_distances, add_pca, add_diff, add_report, add_predict,
        add_place, add_portability, add_convert, add_merge, add_join})
    add(command);
}

/// What to suggest for words that no flag or subcommand takes.
std::string advice_on_extras(const CLI::App& app) {
  if (app.got_subcommand("run")) return "the program and its own options go after --";
  const std::vector<std::string> words = app.remaining();
  if (!app.get_subcommands().empty() || words.empty() || words.front()[0] == '-')
    return "see --help";
  std::vector<std::string> names;
  for (const CLI::App* subcommand : app.get_subcommands({}))
    names.push_back(subcommand->get_name());
  return fmt::format("'{}' is no command; {}", words.front(), suggest_names(words.front(), names));
}

Outcome parse_and_run(int argc, char** argv) {
  Command command;
  CLI::App& app = command.app;
  app.set_version_flag("--version", "akin " AKIN_VERSION);
  app.require_subcommand(0, 1);  // Requiring one would hide the name of a mistyped subcommand.
  add_subcommands(command);
  try {
    app.parse(argc, argv);
  } catch (const CLI::Success& help_or_version) {
    std::ostringstream text;
    app.exit(help_or_version, text);
    return {text.str()};
  } catch (const CLI::ExtrasError& error) {
    refuse("{}; {}", error.what(), advice_on_extras(app));
  } catch (const CLI::ParseError& error) {
    refuse("{}; see --help", error.what());
  }
  if (app.get_subcommands().empty())
    throw Error{"name a command, such as show, match or cluster; see --help"};
  return std::move(command.outcome);
}

void print_output(const std::string& text) {
  if (std::fwrite(text.data(), 1, text.size(), stdout) != text.size() || std::fflush(stdout) != 0)
    refuse("can't write to standard output: {}", std::strerror(errno));
}

}  // namespace

}  // namespace akin::command

constexpr int bad_usage_or_input = 2;

int main(int argc, char** argv) try {
  const akin::command::Outcome outcome = akin::command::parse_and_run(argc, argv);
  akin::command::print_output(outcome.output);
  return outcome.exit_code;
} catch (const std::bad_alloc&) {
  akin::command::note("there is not enough memory for these files; pick fewer runs or kernels");
  return bad_usage_or_input;
} catch (const std::exception& error) {
  akin::command::note(akin::command::with_flags(akin::to_string(error)));
  return bad_usage_or_input;
}
