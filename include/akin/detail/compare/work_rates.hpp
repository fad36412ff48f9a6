// How fast a kernel gets through its work.
#pragma once

#include <optional>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/profile/time_share.hpp>

namespace akin::detail {

struct WorkRates {
  double flops;  // per second
  double bytes;
};

/// From declared work, or else from counted. Threads' times add up, so without a calibrated team
/// these are one thread's rates.
inline std::optional<WorkRates> work_rates(const Kernel& kernel) {
  Batch total;
  for (const Batch& batch : kernel.batches) add_batch(total, batch);
  double seconds = total.seconds;
  for (const double better :
       {count_or_zero(total.counts, team_seconds), own_gpu_seconds(total.counts)}) {
    if (better > 0) seconds = better;
  }
  const bool is_declared = find_count(total.counts, flops_count) != nullptr ||
                           find_count(total.counts, bytes_count) != nullptr;
  const double flops =
      count_or_zero(total.counts, is_declared ? flops_count : "roofline.intensity");
  const double bytes =
      count_or_zero(total.counts, is_declared ? bytes_count : "roofline.intensity.weight");
  if (seconds <= 1e-15 || flops < 0 || bytes < 0 || flops + bytes <= 0) return std::nullopt;
  return WorkRates{ratio_or_zero(flops, seconds), ratio_or_zero(bytes, seconds)};
}

/// The sampler's. They count each load and store of an array, whichever cache serves it.
inline std::optional<WorkRates> estimated_work_rates(const Kernel& kernel) {
  const Counts counts = kernel.counts();
  const auto flops = feature_value(counts, {estimated_flop_rate, {}});
  const auto bytes = feature_value(counts, {estimated_byte_rate, {}});
  if (!flops || !bytes || *flops < 0 || *bytes < 0) return std::nullopt;
  return WorkRates{*flops, *bytes};
}

}  // namespace akin::detail
