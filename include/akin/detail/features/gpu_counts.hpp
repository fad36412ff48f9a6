// The names of a GPU kernel's counts that are no features.
#pragma once

namespace akin::detail {

/// The counts that aren't features start with this, and the sets' names do too.
inline constexpr const char* gpu_prefix = "gpu";

inline constexpr const char* gpu_joined = "gpu.joined";
inline constexpr const char* gpu_launches = "gpu.launches";
inline constexpr const char* gpu_seconds = "gpu.seconds";
inline constexpr const char* gpu_covered_seconds = "gpu.covered_seconds";  // behind the features
inline constexpr const char* gpu_copy_seconds = "gpu.copy_seconds";        // of copies and fills
inline constexpr const char* gpu_blocks = "gpu.blocks";
inline constexpr const char* gpu_threads = "gpu.threads";
inline constexpr const char* gpu_host_seconds = "gpu.host_seconds";  // launching, copying, waiting

// Keys of `Origin::metadata`.
inline constexpr const char* gpu_name_key = "gpu.name";
inline constexpr const char* gpu_capability_key = "gpu.capability";

}  // namespace akin::detail
