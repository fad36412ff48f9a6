// The keys of `Origin::metadata` that describe a run's threads, processes and parameters.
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

/// What the kernels of an unmodified program are: `functions` or `loops`. A run of scopes lacks it.
inline constexpr const char* kernels_key = "kernels";

/// Set if `subset` has added the kernels that it left out to the run's time outside kernels.
inline constexpr const char* subset_key = "subset";

// Keys with these prefixes hold what an imported file says about its experiment, besides the
// labels. Runs that differ in one of them are not pooled.
inline constexpr const char* parameter_prefix = "parameter.";
inline constexpr const char* build_prefix = "build.";

/// The parameter that holds the program's arguments.
inline constexpr const char* arguments_parameter = "arguments";

}  // namespace akin::detail
