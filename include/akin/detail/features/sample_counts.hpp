// The names of the sampler's counts other than its features, and of the counts that flag unusual
// scopes.
#pragma once

namespace akin::detail {

inline constexpr const char* work_samples = "samples.work";  // the samples of the kernel's own work
inline constexpr const char* sized_samples = "samples.sized";  // those that gave a working set size
/// The CPU time that all samples represent.
inline constexpr const char* sampled_seconds = "samples.seconds";
/// Each sample of work adds the share of its loop's bytes that are new to the caches.
inline constexpr const char* fresh_byte_samples = "samples.fresh_bytes";

// Samples that give no features: those in MPI, in OpenMP's runtime, in spin loops, in code that
// could not be read, and in akin's scopes. They are weighted like the samples of work.
inline constexpr const char* mpi_samples = "samples.mpi";
inline constexpr const char* openmp_samples = "samples.openmp";
inline constexpr const char* spinning_samples = "samples.spinning";
inline constexpr const char* unreadable_samples = "samples.unreadable";
inline constexpr const char* scope_code_samples = "samples.scopes";

/// Above zero if a thread that ran the kernel could not be sampled.
inline constexpr const char* refused_samples = "samples.refused";
/// The key in `Origin::metadata` that says why such threads could not be sampled, and the remedy.
inline constexpr const char* unsampled_threads_key = "unsampled_threads";
/// The CPU time of threads without a scope that may or may not have worked for the kernel.
inline constexpr const char* doubtful_seconds = "samples.doubtful_seconds";
/// The CPU time of threads without a scope that worked for the kernel, in code other than that of
/// the scope's own thread.
inline constexpr const char* delegated_seconds = "samples.delegated_seconds";
/// Above zero if the program forked within the kernel's scope.
inline constexpr const char* forked_scopes = "scopes.forked";
/// Above zero if fibers or coroutines interleaved the kernel's scope with others on one thread.
inline constexpr const char* interleaved_scopes = "scopes.interleaved";

// The part of a batch's calls and seconds that belongs to calls which were still open when the
// profile was written.
inline constexpr const char* unfinished_calls = "unfinished.calls";
inline constexpr const char* unfinished_seconds = "unfinished.seconds";

/// A kernel with fewer samples of work gets no features from the sampler.
inline constexpr double least_work_samples = 12;

}  // namespace akin::detail
