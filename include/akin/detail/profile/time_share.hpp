// The time that each kernel works on the CPU or the GPU, and its share of the run.
#pragma once

#include <algorithm>
#include <map>
#include <string_view>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// Returns the GPU time that was measured in this run. The time that `join` added is left out,
/// since it was measured in another program.
inline double own_gpu_seconds(const Counts& counts) {
  return find_count(counts, gpu_joined) == nullptr ? count_or_zero(counts, gpu_seconds) : 0;
}

/// Returns the working time of a kernel of one run. For a scope that launches GPU work, that is the
/// GPU's time, since the scope itself may take almost none.
inline double working_seconds(const Kernel& kernel) {
  double on_gpu = 0;
  double copying = 0;
  for (const Batch& batch : kernel.batches) {
    on_gpu += own_gpu_seconds(batch.counts);
    if (find_count(batch.counts, gpu_joined) != nullptr) continue;
    copying += count_or_zero(batch.counts, gpu_copy_seconds);
  }
  // A CPU kernel that ends with a small copy to or from the GPU keeps its CPU time.
  return on_gpu > 0 ? on_gpu + copying : std::max(kernel.seconds, copying);
}

/// Returns whether a time was recorded for the kernel, on the CPU or the GPU.
inline bool has_working_time(const Kernel& kernel) {
  return has_time(kernel) || working_seconds(kernel) > 0;
}

/// Returns each kernel's working time, as the mean over the runs that have a time for it. It is
/// zero if none has.
inline std::map<std::string_view, double> working_seconds(const Profile& profile) {
  std::map<std::string_view, double> seconds;
  std::map<std::string_view, double> runs;
  for (const Run& run : profile.runs()) {
    for (const Kernel& kernel : run.kernels) {
      double& mean = seconds[kernel.name];
      if (!has_working_time(kernel)) continue;
      const double runs_so_far = ++runs[kernel.name];
      mean += (working_seconds(kernel) - mean) / runs_so_far;
    }
  }
  return seconds;
}

/// Returns each kernel's share of the total time. All shares are zero if the total is.
inline std::map<std::string_view, double> shares_of(std::map<std::string_view, double> seconds) {
  double total = 0;
  for (const auto& kernel : seconds) total += kernel.second;
  for (auto& kernel : seconds) kernel.second = ratio_or_zero(kernel.second, total);
  return seconds;
}

}  // namespace akin::detail
