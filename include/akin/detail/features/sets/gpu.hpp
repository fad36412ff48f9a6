// The three sets of a GPU kernel. gpu_metrics.hpp says which of NVIDIA's metrics they come from.
#pragma once

#include <array>

#include <akin/detail/features/feature.hpp>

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

/// A ratio that spans decades, of which `half` maps to about a half.
constexpr Feature gpu_ratio(std::string_view name, double half) {
  return {name, {}, 0.8, 1.0 / 64, {}, 64 * half};
}

inline constexpr std::array gpu_roofline_features{
    gpu_ratio("gpu_roofline.l1_intensity", 1),           gpu_ratio("gpu_roofline.l2_intensity", 2),
    gpu_ratio("gpu_roofline.dram_intensity", 4),         gpu_ratio("gpu_roofline.issue_rate", 200),
    Feature{"gpu_roofline.thread_utilisation", {}, 0.8},
};

inline constexpr std::array gpu_traffic_features{
    gpu_ratio("gpu_traffic.l1_intensity", 1),           gpu_ratio("gpu_traffic.l2_intensity", 2),
    gpu_ratio("gpu_traffic.dram_intensity", 4),         gpu_ratio("gpu_traffic.issue_rate", 200),
    Feature{"gpu_traffic.thread_utilisation", {}, 0.8},
};

/// `memory` is the busiest part of the memory system, so the three levels say it once more.
inline constexpr std::array gpu_sol_features{
    Feature{"gpu_sol.compute", {}},   Feature{"gpu_sol.memory", {}, 0.7},
    Feature{"gpu_sol.l1", {}, 0.5},   Feature{"gpu_sol.l2", {}, 0.5},
    Feature{"gpu_sol.dram", {}, 0.7},
};

inline constexpr FeatureSet gpu_roofline_set{
    "gpu_roofline",
    2,
    Choice::first,
    {},
    gpu_roofline_features.data(),
    gpu_roofline_features.size(),
    0,
    "name it in AKIN_GPU_FEATURES, or import ncu --set full --page raw --csv",
    Device::gpu};

inline constexpr FeatureSet gpu_sol_set{
    "gpu_sol",
    1,
    Choice::first,
    {},
    gpu_sol_features.data(),
    gpu_sol_features.size(),
    0,
    "name it in AKIN_GPU_FEATURES, or import ncu --set basic --csv",
    Device::gpu};

inline constexpr FeatureSet gpu_traffic_set{"gpu_traffic",
                                            2,
                                            Choice::second,
                                            "cupti",
                                            gpu_traffic_features.data(),
                                            gpu_traffic_features.size(),
                                            0,
                                            "link akin::cupti, or give ncu its metrics",
                                            Device::gpu};

}  // namespace akin::detail
