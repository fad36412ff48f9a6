#pragma once

namespace akin::detail {

inline constexpr const char* omp_threads_key = "omp_num_threads";  // in `Origin::metadata`

// Keys of `Origin::metadata` for a process that a parallel launcher started.
inline constexpr const char* rank_key = "rank";
inline constexpr const char* job_size_key = "job_size";
inline constexpr const char* ranks_key = "ranks";  // of a run that is the sum of so many

/// A process and all that it forks have the same value here, so that `merge` adds them up.
inline constexpr const char* family_key = "family";

}  // namespace akin::detail
