// Reads the rank and the job's size from a parallel launcher's variables, so that no MPI library is
// needed, and expands `%p` and `%r` in the output's name.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <functional>
#include <initializer_list>
#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail {

/// Returns a variable's value in some process, or an empty string.
using VariableReader = std::function<std::string(const char*)>;

inline std::string first_set_of(const VariableReader& read,
                                std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (std::string value = read(variable); !value.empty()) return value;
  }
  return {};
}

/// A process's rank, or an empty string without a launcher. Slurm's variable comes last, as the
/// other launchers may run inside its jobs.
inline std::string mpi_rank(const VariableReader& read = environment) {
  return first_set_of(read, {"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "MV2_COMM_WORLD_RANK",
                             "FLUX_TASK_RANK", "PALS_RANKID", "SLURM_PROCID"});
}

/// The number of ranks, or an empty string if the launcher doesn't give it. For Slurm it is the
/// size of the step, since a batch script is rank 0 too, but belongs to no step.
inline std::string job_size(const VariableReader& read = environment) {
  return first_set_of(read, {"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE",
                             "FLUX_JOB_SIZE", "SLURM_STEP_NUM_TASKS"});
}

inline bool has_other_ranks() {
  const std::string rank = mpi_rank();
  const std::string size = job_size();
  return !rank.empty() && (rank != "0" || (!size.empty() && size != "1"));
}

/// Whether the pattern has `%` followed by `letter`.
inline bool has_field(std::string_view pattern, char letter) {
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] != '%') continue;
    ++i;  // so that the second sign of `%%` begins no field
    if (pattern[i] == letter) return true;
  }
  return false;
}

/// Turns `app.json` into `app.%r.json` in a job of several ranks, so that they never overwrite one
/// another. `%p` is not enough, since two nodes may give out the same process id.
inline std::string with_rank(std::string pattern) {
  if (!has_other_ranks() || has_field(pattern, 'r')) return pattern;
  if (starts_with(pattern, "/dev/") && !starts_with(pattern, "/dev/shm/")) return pattern;
  const std::size_t name = pattern.rfind('/') + 1;
  return pattern.insert(std::min(pattern.find('.', name + 1), pattern.size()), ".%r");
}

/// Expands `%p`, `%r` and `%%` in the name of an output.
inline std::string output_path(const std::string& wanted) {
  const std::string whole = with_rank(wanted);
  std::string path;
  for (std::string_view pattern = whole; !pattern.empty();) {
    const std::string_view next = pattern.substr(0, 2);
    const bool is_field = next == "%p" || next == "%r" || next == "%%";
    if (next == "%p") path += std::to_string(getpid());
    if (next == "%r") path += mpi_rank().empty() ? "0" : mpi_rank();
    if (!is_field || next == "%%") path += next.front();
    pattern.remove_prefix(is_field ? 2 : 1);
  }
  return path;
}

}  // namespace akin::detail
