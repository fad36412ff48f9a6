// The names of a GPU kernel's counts other than its features.
#pragma once

namespace akin::detail {

/// The prefix of these counts, and of the names of the GPU's feature sets.
inline constexpr const char* gpu_prefix = "gpu";

inline constexpr const char* gpu_joined = "gpu.joined";  // marks the counts that `join` added
inline constexpr const char* gpu_launches = "gpu.launches";
inline constexpr const char* gpu_seconds = "gpu.seconds";
/// The GPU time of the launches that gave the features.
inline constexpr const char* gpu_covered_seconds = "gpu.covered_seconds";
inline constexpr const char* gpu_copy_seconds = "gpu.copy_seconds";  // the time of copies and fills
inline constexpr const char* gpu_blocks = "gpu.blocks";
inline constexpr const char* gpu_threads = "gpu.threads";
/// The CPU's time in launching, copying and waiting.
inline constexpr const char* gpu_host_seconds = "gpu.host_seconds";

// Keys of `Origin::metadata`.
inline constexpr const char* gpu_name_key = "gpu.name";
inline constexpr const char* gpu_capability_key = "gpu.capability";

}  // namespace akin::detail
