// The `sampled` set: means over samples of what the code at each sample does. docs/features.md
// says what each one means.
#pragma once

#include <array>

#include <akin/detail/features/feature.hpp>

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

/// What a compiler or a CPU model changes freely, like vectorising or the instruction that a sample
/// lands on, weighs little.
inline constexpr std::array sampled_features{
    Feature{"sampled.loads", work_samples, 0.6}.from_version(2),
    Feature{"sampled.stores", work_samples, 0.45, 0.3},
    Feature{"sampled.fp_adds", work_samples, 0.5, 0.25},
    Feature{"sampled.fp_multiplies", work_samples, 0.5, 0.25},
    Feature{"sampled.divides", work_samples, 0.45, 0.05},
    Feature{"sampled.roots", work_samples, 0.35, 0.05},
    Feature{"sampled.conversions", work_samples, 0.2, 0.1},
    Feature{"sampled.integer_ops", work_samples, 0.5, 0.5},
    Feature{"sampled.integer_multiplies", work_samples, 0.3, 0.1},
    Feature{"sampled.decisions", work_samples, 0.55, 0.5},
    Feature{"sampled.calls", work_samples, 0.25, 0.05},
    Feature{"sampled.atomics", work_samples, 0.5, 0.05},
    Feature{"sampled.branches", work_samples, 0.45, 0.5},
    Feature{"sampled.vectorised", work_samples, 0.1},
    Feature{"sampled.narrow", work_samples, 0.2},
    Feature{"sampled.strided", work_samples, 0.55},
    Feature{"sampled.gathers", work_samples, 0.45, 0.3}.from_version(2),
    Feature{"sampled.scatters", work_samples, 0.4, 0.2}.from_version(2),
    Feature{"sampled.updates", work_samples, 0.35, 0.2},
    Feature{"sampled.subnormals", work_samples, 0.5, 0.1}.from_version(2),
    Feature{"sampled.reuses", work_samples, 0.15, 0.3}.from_version(2),
    Feature{"sampled.chained", work_samples, 0.4},
    Feature{"sampled.chasing", work_samples, 0.4, 0.3},
    Feature{"sampled.memory_time", work_samples, 0.1},
    Feature{"sampled.divide_time", work_samples, 0.2},
    Feature{"sampled.branch_time", work_samples, 0.15},
    Feature{"sampled.working_set", sized_samples, 0.65}.from_version(2),
};

inline constexpr FeatureSet sampled_set{
    "sampled", 2, Choice::second, "sampler", sampled_features.data(), sampled_features.size(), 12};

}  // namespace akin::detail
