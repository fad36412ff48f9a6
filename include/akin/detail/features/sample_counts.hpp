// The names of the sampler's counts that are no features, and of the marks that scopes leave.
#pragma once

namespace akin::detail {

inline constexpr const char* work_samples = "samples.work";
inline constexpr const char* sized_samples = "samples.sized";
inline constexpr const char* sampled_seconds = "samples.seconds";
/// Each sample of work adds the share of its loop's bytes that are new to the caches.
inline constexpr const char* fresh_byte_samples = "samples.fresh_bytes";

// Samples that give no features. They are weighted like those of work.
inline constexpr const char* mpi_samples = "samples.mpi";
inline constexpr const char* openmp_samples = "samples.openmp";
inline constexpr const char* spinning_samples = "samples.spinning";
inline constexpr const char* unreadable_samples = "samples.unreadable";
inline constexpr const char* scope_code_samples = "samples.scopes";

/// Above zero if a thread that ran the kernel could not be sampled.
inline constexpr const char* refused_samples = "samples.refused";
/// In `Origin::metadata`: why such threads could not be sampled, and the cure.
inline constexpr const char* unsampled_threads_key = "unsampled_threads";
/// The CPU time of threads without a scope that may or may not have worked for the kernel.
inline constexpr const char* doubtful_seconds = "samples.doubtful_seconds";
/// The CPU time of threads without a scope that ran other code for the kernel than its own thread.
inline constexpr const char* delegated_seconds = "samples.delegated_seconds";
/// Above zero if the program forked within the kernel's scope.
inline constexpr const char* forked_scopes = "scopes.forked";
/// Above zero if fibers or coroutines interleaved the kernel's scope with others on one thread.
inline constexpr const char* interleaved_scopes = "scopes.interleaved";

// The part of a batch's calls and seconds that is of calls which were open when it was written.
inline constexpr const char* unfinished_calls = "unfinished.calls";
inline constexpr const char* unfinished_seconds = "unfinished.seconds";

/// A kernel with fewer samples of work gets no features from the sampler.
inline constexpr double least_work_samples = 12;

}  // namespace akin::detail
