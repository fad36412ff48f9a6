// What a parallel launcher says in the environment, so that no MPI library is needed.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <string>
#include <string_view>

#include <akin/detail/collect/environment.hpp>

namespace akin::detail {

inline std::string first_set_of(std::initializer_list<const char*> variables) {
  for (const char* variable : variables) {
    if (std::string value = environment(variable); !value.empty()) return value;
  }
  return {};
}

/// Empty without a launcher. Slurm comes last, as the others may run inside its jobs.
inline std::string mpi_rank() {
  return first_set_of({"OMPI_COMM_WORLD_RANK", "PMI_RANK", "PMIX_RANK", "MV2_COMM_WORLD_RANK",
                       "FLUX_TASK_RANK", "PALS_RANKID", "SLURM_PROCID"});
}

/// Empty if the launcher doesn't tell. Slurm's batch script is rank 0 too, but of no step.
inline std::string job_size() {
  return first_set_of({"OMPI_COMM_WORLD_SIZE", "PMI_SIZE", "MV2_COMM_WORLD_SIZE", "FLUX_JOB_SIZE",
                       "SLURM_STEP_NUM_TASKS"});
}

inline bool has_other_ranks() {
  const std::string rank = mpi_rank();
  const std::string size = job_size();
  return !rank.empty() && (rank != "0" || (!size.empty() && size != "1"));
}

inline bool has_field(std::string_view pattern, char letter) {
  for (std::size_t i = 0; i + 1 < pattern.size(); ++i) {
    if (pattern[i] == '%' && pattern[++i] == letter) return true;
  }
  return false;
}

/// So that ranks never overwrite one another, `app.json` becomes `app.%r.json`. Nodes may give out
/// the same process id, so `%p` is not enough.
inline std::string with_rank(std::string pattern) {
  if (!has_other_ranks() || has_field(pattern, 'r')) return pattern;
  if (starts_with(pattern, "/dev/") && !starts_with(pattern, "/dev/shm/")) return pattern;
  const std::size_t name = pattern.rfind('/') + 1;
  return pattern.insert(std::min(pattern.find('.', name + 1), pattern.size()), ".%r");
}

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
