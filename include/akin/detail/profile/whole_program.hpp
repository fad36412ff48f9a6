// Marks the runs whose one kernel is a whole program, as `perf stat` measures it.
#pragma once

#include <algorithm>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/profile/counts.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// The key of `Origin::metadata` that marks such a run. Its value says where the kernel's name is
/// from: `command` or `file`. It is empty until the kernel has a name.
inline constexpr const char* whole_program_key = "program.named_after";

/// The kernel's name until it is named after its file.
inline constexpr const char* unnamed_program = "program";

/// Returns a run whose kernel is one call of a program. `command` is empty if the tool doesn't
/// record it.
inline Run run_of_program(const std::string& command, double seconds, Counts counts) {
  Run run;
  run.origin.metadata[whole_program_key] = command.empty() ? "" : "command";
  Kernel& kernel = run.kernels.emplace_back();
  kernel.name = command.empty() ? unnamed_program : command;
  kernel.calls = 1;
  kernel.seconds = kernel.inclusive_seconds = seconds;
  kernel.batches = {{1, seconds, std::move(counts)}};
  return run;
}

inline bool is_one_program(const Profile& profile) {
  const auto is_marked = [](const Run& run) {
    return run.origin.metadata.count(whole_program_key) != 0;
  };
  return profile.kernels().size() == 1 &&
         std::all_of(profile.runs().begin(), profile.runs().end(), is_marked);
}

/// Returns a profile of one program, with another name for its kernel.
inline Profile renamed_program(const Profile& profile, const std::string& name) {
  std::vector<Run> runs = profile.runs();
  for (Run& run : runs) {
    for (Kernel& kernel : run.kernels) kernel.name = name;
  }
  return Profile{std::move(runs)};
}

}  // namespace akin::detail
