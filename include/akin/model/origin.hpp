#pragma once

#include <map>
#include <string>
#include <vector>

namespace akin {

struct BackendStatus {
  std::string name;
  bool available = false;
  std::string reason;  ///< Why it can't run, or how it runs.
};

/// Where a run's numbers came from. A text is empty where the source doesn't say.
struct Origin {
  std::string machine;  ///< The CPU's model, or an imported file's name for its machine.
  std::string compiler;
  std::vector<BackendStatus> backends;
  std::map<std::string, int> set_versions;      ///< Of the feature sets, when the run was made.
  std::map<std::string, std::string> metadata;  ///< Anything else that the source recorded.
};

namespace detail {

inline constexpr const char* omp_threads_key = "omp_num_threads";  // in `Origin::metadata`

// Keys of `Origin::metadata` for a process that a parallel launcher started.
inline constexpr const char* rank_key = "rank";
inline constexpr const char* job_size_key = "job_size";
inline constexpr const char* ranks_key = "ranks";  // of a run that is the sum of so many

/// A process and all that it forks have the same value here, so that `merge` adds them up.
inline constexpr const char* family_key = "family";

}  // namespace detail
}  // namespace akin
