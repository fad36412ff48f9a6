// How much of a run each kernel is.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// What `join` added was timed in another program.
inline double own_gpu_seconds(const Counts& counts) {
  return find_count(counts, gpu_joined) == nullptr ? count_or_zero(counts, gpu_seconds) : 0;
}

/// Of one run's kernel. A scope that only launches has next to no time of its own.
inline double working_seconds(const Kernel& kernel) {
  double on_gpu = 0;
  double copying = 0;
  for (const Batch& batch : kernel.batches) {
    on_gpu += own_gpu_seconds(batch.counts);
    if (find_count(batch.counts, gpu_joined) != nullptr) continue;
    copying += count_or_zero(batch.counts, gpu_copy_seconds);
  }
  // Work on the host that ends with a small copy is still the host's.
  return on_gpu > 0 ? on_gpu + copying : std::max(kernel.seconds, copying);
}

/// The mean of the runs that have the kernel.
inline std::map<std::string_view, double> working_seconds(const Profile& profile) {
  std::map<std::string_view, double> seconds;
  std::map<std::string_view, double> runs;
  for (const Run& run : profile.runs()) {
    for (const Kernel& kernel : run.kernels) {
      double& mean = seconds[kernel.name];
      mean += (working_seconds(kernel) - mean) / ++runs[kernel.name];
    }
  }
  return seconds;
}

/// All zero if there are no times.
inline std::map<std::string_view, double> shares_of(std::map<std::string_view, double> seconds) {
  double total = 0;
  for (const auto& kernel : seconds) total += kernel.second;
  for (auto& kernel : seconds) kernel.second = ratio_or_zero(kernel.second, total);
  return seconds;
}

}  // namespace akin::detail
