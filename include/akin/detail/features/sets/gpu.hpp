// The three sets of a GPU kernel. gpu_metrics.hpp says which of NVIDIA's metrics they come from.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr const char* gpu_backend_name = "cupti";
inline constexpr std::string_view gpu_sol_set_name = "gpu_sol";
inline constexpr std::string_view gpu_traffic_set_name = "gpu_traffic";

/// Defines `gpu_roofline` or `gpu_traffic`, which have the same features from different metrics.
inline BuiltinSet define_gpu_intensities(std::string_view name) {
  BuiltinSet set{name};
  set.version = 2;
  set.device = Device::gpu;
  // These ratios span orders of magnitude. The knee puts a 64th of `most` about halfway up the
  // scale.
  constexpr double knee = 1.0 / 64;
  const auto add = [&](const char* word) -> Feature& {
    return set.add(set.name + '.' + word).with_weight(0.8);
  };
  add("l1_intensity").with_knee(knee).with_most(64);
  add("l2_intensity").with_knee(knee).with_most(128);
  add("dram_intensity").with_knee(knee).with_most(256);
  add("issue_rate").with_knee(knee).with_most(12800);
  add("thread_utilisation");
  return set;
}

inline BuiltinSet define_gpu_roofline_set() {
  BuiltinSet set = define_gpu_intensities("gpu_roofline");
  set.remedy = "name it in AKIN_GPU_FEATURES, or import ncu --set full --page raw --csv";
  return set;
}

inline BuiltinSet define_gpu_traffic_set() {
  BuiltinSet set = define_gpu_intensities(gpu_traffic_set_name);
  set.backend = gpu_backend_name;
  set.is_substitute = true;
  set.remedy = "link akin::cupti, or give ncu its metrics";
  return set;
}

/// `memory` is the utilisation of the busiest part of the memory system. It overlaps with the three
/// levels, so all four weigh less than `compute`.
inline BuiltinSet define_gpu_sol_set() {
  BuiltinSet set{gpu_sol_set_name};
  set.device = Device::gpu;
  set.remedy = "name it in AKIN_GPU_FEATURES, or import ncu --set basic --csv";
  set.add("gpu_sol.compute");
  set.add("gpu_sol.memory").with_weight(0.7);
  set.add("gpu_sol.l1").with_weight(0.5);
  set.add("gpu_sol.l2").with_weight(0.5);
  set.add("gpu_sol.dram").with_weight(0.7);
  // Either pair tells compute bound, memory bound and latency bound apart.
  set.sufficient_groups = {{"gpu_sol.compute", "gpu_sol.memory"},
                           {"gpu_sol.compute", "gpu_sol.dram"}};
  return set;
}

}  // namespace akin::detail
