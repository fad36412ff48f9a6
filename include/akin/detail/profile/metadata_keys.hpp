// The keys of `Origin::metadata` that describe a run's threads and processes.
#pragma once

namespace akin::detail {

inline constexpr const char* omp_threads_key = "omp_num_threads";

// These two are set in a process that a parallel launcher started.
inline constexpr const char* rank_key = "rank";
inline constexpr const char* job_size_key = "job_size";

/// The number of ranks that were added up to make the run.
inline constexpr const char* ranks_key = "ranks";

/// Identifies a process family: a process and all those that it forks. `merge` adds up the runs of
/// one family.
inline constexpr const char* family_key = "family";

}  // namespace akin::detail
