// Implements `select_runs`.
#pragma once

#include <algorithm>
#include <utility>
#include <vector>

#include <akin/analysis/select_runs.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/model/join.hpp>

#include <akin/detail/features/features.hpp>
#include <akin/detail/profile/run.hpp>

namespace akin::detail {

/// Returns whether the run has features of a GPU and none of a CPU, as Nsight Compute's files do.
inline bool describes_gpu_alone(const Run& run) {
  const auto has_features_of = [&](Device device) {
    return std::any_of(run.kernels.begin(), run.kernels.end(), [&](const Kernel& kernel) {
      return has_features_on(KernelCounts{kernel}, device);
    });
  };
  return has_features_of(Device::gpu) && !has_features_of(Device::cpu);
}

/// Joins a CPU's runs with a GPU's runs of the same kernels. Pooling them would average the times
/// of the two devices. Any other profile is returned as it is.
inline Profile with_devices_joined(Profile profile) {
  const std::vector<Run>& runs = profile.runs();
  if (profile.has_mixed_labels() || std::none_of(runs.begin(), runs.end(), used_gpu) ||
      std::all_of(runs.begin(), runs.end(), used_gpu))
    return profile;
  std::vector<Run> cpu;
  std::vector<Run> gpu;
  for (const Run& run : runs) {
    if (used_gpu(run) && !describes_gpu_alone(run)) return profile;
    (used_gpu(run) ? gpu : cpu).push_back(run);
  }
  try {
    return join(Profile{std::move(cpu)}, Profile{std::move(gpu)}).profile;
  } catch (const Error&) {  // No kernel is on both devices, so no times are averaged.
    return profile;
  }
}

/// Returns the runs that have the labels. If those are one size of a sweep, the kernels whose
/// features still change at that size are marked.
inline Profile runs_with_labels(const Profile& profile, const Labels& labels,
                                const FeatureNames& features) {
  Profile picked = profile.where(labels);
  Labels other_labels = picked.runs().front().labels;
  if (picked.has_mixed_labels() || other_labels.erase("size") == 0) return picked;
  SizeStabilityOptions options;
  options.features = features;
  try {
    return size_stability(profile.where(other_labels), options).profile.where(labels);
  } catch (const Error&) {  // The runs are no sweep, so nothing is known of other sizes.
    return picked;
  }
}

}  // namespace akin::detail

namespace akin {

AKIN_API Profile select_runs(Profile profile, const Labels& labels, const FeatureNames& features) {
  if (!labels.empty()) profile = detail::runs_with_labels(profile, labels, features);
  return detail::with_devices_joined(std::move(profile));
}

}  // namespace akin
