// `akin run` runs a program, and writes its profile.
#include <algorithm>
#include <cstddef>
#include <exception>
#include <optional>
#include <string>
#include <vector>

#include <akin/backends/program_run.hpp>
#include <akin/io/json_profile.hpp>
#include <akin/io/parts_folder.hpp>
#include <akin/io/report_file.hpp>

#include "common/flags.hpp"
#include "common/outputs.hpp"
#include "process/supervisor.hpp"
#include "subcommands.hpp"

namespace akin::command {

namespace {

struct RunArguments : CommonArguments {
  std::vector<std::string> program;
  std::string output;
  KernelKind kernels = KernelKind::automatic;
  std::size_t repeat = 1;
  bool keeps_going = false;
};

/// The variables that make Kokkos load akin's tool. Kokkos reads KOKKOS_TOOLS_LIBS from version
/// 3.7 on, and stops if the older variable differs from it.
Variables kokkos_variables() {
  const std::string tool = kokkos_tool_path();
  if (tool.empty()) {
    note("libakin-kokkos.so is not installed, so Kokkos kernels aren't recorded");
    return {};
  }
  Variables variables{{"KOKKOS_TOOLS_LIBS", tool}, {"KOKKOS_PROFILE_LIBRARY", tool}};
  for (const auto& entry : variables) {
    const std::string other = variable(entry.first);
    if (other.empty() || other == tool) continue;
    note(fmt::format("Kokkos loads one tool, so {} is replaced", entry.first));
  }
  return variables;
}

struct ProfiledRun {
  int exit_code = 0;
  Profile profile;  ///< The sum of all its processes. It has no runs if none left any.
  std::string why_no_profile;
};

Ending run_once(const RunArguments& arguments, Supervisor& supervisor, PartsFolder& folder,
                std::optional<Variables>& for_kokkos, ProfiledRun& result) {
  ProgramRun run{folder, arguments.program.front(), {arguments.kernels, preload_library_path()}};
  Variables variables = run.variables();
  if (variables.count("AKIN_OUTPUT") != 0) {
    if (!for_kokkos) for_kokkos = kokkos_variables();
    variables.insert(for_kokkos->begin(), for_kokkos->end());
    if (variable("AKIN_CHECKPOINT_SECONDS").empty()) variables["AKIN_CHECKPOINT_SECONDS"] = "1";
  }
  const Ending ending = supervisor.run(arguments.program, variables,
                                       arguments.json ? Output::to_stderr : Output::kept,
                                       [&](pid_t program) { run.attach(program); });
  result.why_no_profile = run.finish();
  return ending;
}

/// Returns the exit code of a run that a signal ended, or else the first that isn't zero.
int run_repeats(const RunArguments& arguments, Supervisor& supervisor, PartsFolder& folder,
                ProfiledRun& result) {
  std::optional<Variables> for_kokkos;
  int exit_code = 0;
  for (std::size_t done = 1;; ++done) {
    const Ending ending = run_once(arguments, supervisor, folder, for_kokkos, result);
    if (exit_code == 0 || ending.is_by_signal) exit_code = ending.exit_code;
    if (done == arguments.repeat) return exit_code;
    std::string cause;
    if (const int signal = supervisor.terminating_signal(); signal != 0 || ending.is_by_signal) {
      cause = fmt::format("signal {}", signal != 0 ? signal : ending.exit_code - 128);
    } else if (ending.exit_code != 0 && !arguments.keeps_going) {
      cause = fmt::format("exit code {}; --keep-going would go on", ending.exit_code);
    }
    if (cause.empty()) continue;
    note(fmt::format("run {} of {} is the last, after {}", done, arguments.repeat, cause));
    return exit_code;
  }
}

bool lacks_parts(const Profile& profile) {
  const std::vector<Warning> warnings = profile.warnings_of_runs();
  return std::any_of(warnings.begin(), warnings.end(),
                     [](const Warning& warning) { return warning.code == "unreadable_parts"; });
}

/// Runs the program and saves its profile, if it left one.
ProfiledRun profile_program(const RunArguments& arguments, const std::string& output) {
  Supervisor supervisor;  // No signal may end the command between the first file and the last.
  check_writable(output);
  PartsFolder folder{output};
  const std::string advice =
      fmt::format("the parts are kept in '{}', which `akin merge` reads", folder.path());
  ProfiledRun result;
  bool has_writers = false;
  try {
    result.exit_code = run_repeats(arguments, supervisor, folder, result);
    has_writers = folder.has_writers();
    result.profile = folder.merged();
    if (!result.profile.runs().empty()) save(result.profile, output);
  } catch (const std::exception& error) {
    if (!folder.has_parts()) throw;
    refuse("{}; {}", error.what(), advice);
  }
  if (lacks_parts(result.profile)) {
    note("some parts can't be read; " + advice);
  } else if (has_writers) {
    note("some of the program's processes still run; " + advice);
  } else {
    folder.remove();
  }
  return result;
}

/// A script may have run its program with several labels, and only one such run can be shown. The
/// largest has the warnings about the whole program.
std::string summary_of(const Profile& profile, const RunArguments& arguments) {
  if (!profile.has_mixed_labels()) return printed(arguments, profile);
  note("the runs have different labels, and this is one of them; see show --where");
  const auto seconds = [](const Run& run) {
    return run.outside_scopes ? run.outside_scopes->run_seconds : 0;
  };
  const auto is_smaller = [&](const Run& a, const Run& b) { return seconds(a) < seconds(b); };
  const Run& largest =
      *std::max_element(profile.runs().rbegin(), profile.runs().rend(), is_smaller);
  return printed(arguments, Profile{{largest}});
}

Outcome run_run(const RunArguments& arguments) {
  const std::string output = output_path_for(arguments.output);
  const std::string& program = arguments.program.front();
  if (are_same_files({program}, {output}))
    refuse("'{}' is the program, so it won't be overwritten", output);
  require_name_of_profile(output);
  const auto [exit_code, profile, why_no_profile] = profile_program(arguments, output);
  if (!profile.runs().empty()) return {with_flags(summary_of(profile, arguments)), exit_code};
  const std::string what =
      fmt::format("'{}' left no profile, so '{}' is as it was", program, output);
  if (exit_code == 0) refuse("{}: {}", what, why_no_profile);
  note(fmt::format("{}; its exit code is {}", what, exit_code));
  return {"", exit_code};
}

}  // namespace

void add_run(Command& command) {
  auto [flags, arguments] =
      command.add("run", "Profile a program, with or without scopes", run_run);
  add_output(flags, arguments.output);
  add_choice(flags, "--kernels", arguments.kernels,
             {{"scopes", KernelKind::scopes},
              {"functions", KernelKind::functions},
              {"loops", KernelKind::loops}},
             "What a kernel is (scopes if the program has any, or else functions)");
  add_count(flags, "--repeat", arguments.repeat, "How many runs to make (1)", 1000);
  flags.add_flag("--keep-going", arguments.keeps_going,
                 "Repeat even if the program exits with a code other than 0");
  flags.add_option("PROGRAM", arguments.program, "With its arguments, after --")
      ->type_name("")
      ->required();
}

}  // namespace akin::command
