// A kernel's flops per second, bytes per second and instructions per cycle.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <optional>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/time_share.hpp>

namespace akin::detail {

struct WorkRates {
  double flops;  // per second
  double bytes;  // per second
};

/// Adds up the batches that have both a time and one of the named counts of work. In a pooled
/// kernel, a run that lacks either would distort the rate.
inline Batch timed_work(const Kernel& kernel, std::initializer_list<const char*> names) {
  Batch total;
  for (const Batch& batch : kernel.batches) {
    const auto is_counted = [&](const char* name) { return batch.counts.count(name) != 0; };
    const bool is_timed = batch.seconds > 0 || own_gpu_seconds(batch.counts) > 0;
    if (is_timed && std::any_of(names.begin(), names.end(), is_counted)) add_batch(total, batch);
  }
  return total;
}

/// Returns the rates of the work that the program declared, or else of the work that hardware
/// counters measured. Threads' times add up, so without a calibrated team these are the rates of
/// one thread.
inline std::optional<WorkRates> work_rates(const Kernel& kernel) {
  const Batch total = timed_work(kernel, {flops_count, bytes_count, "roofline.intensity"});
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
  // A table's intensity is weighted by time and not by bytes, so it says nothing about the work.
  if (!is_declared && bytes == total.seconds) return std::nullopt;
  if (seconds <= 1e-15 || flops < 0 || bytes < 0 || flops + bytes <= 0) return std::nullopt;
  return WorkRates{ratio_or_zero(flops, seconds), ratio_or_zero(bytes, seconds)};
}

/// Returns the sampler's estimates. The bytes include every load and store of an array, whichever
/// cache serves it.
inline std::optional<WorkRates> estimated_work_rates(const Kernel& kernel) {
  const KernelCounts counts{kernel};
  const auto flops = ratio_value(counts, estimated_flop_rate);
  const auto bytes = ratio_value(counts, estimated_byte_rate);
  if (!flops || !bytes || *flops < 0 || *bytes < 0) return std::nullopt;
  return WorkRates{*flops, *bytes};
}

/// Returns the peak rates that the run's calibration measured, or zeros if there was no
/// calibration.
inline WorkRates calibrated_rates(const Origin& origin) {
  return {recorded_number(origin, peak_key), recorded_number(origin, bandwidth_key)};
}

/// A rate for a report, which must say whether the rate is an estimate.
struct ShownRate {
  double value;
  bool is_estimate;
  bool is_sure;  // false for an estimate whose count of instructions may be far off
};

inline std::optional<ShownRate> estimated_rate(CountsView counts, const char* name) {
  const std::optional<double> value = ratio_value(counts, name);
  if (!value) return std::nullopt;
  const bool is_sure = count_or_zero(counts, instructions_error) <
                       error_of_sure_estimate * count_or_zero(counts, estimated_instructions);
  return ShownRate{*value, true, is_sure};
}

inline bool has_estimated_rates(const Kernel& kernel) {
  return ratio_value(KernelCounts{kernel}, estimated_ipc).has_value();
}

inline std::optional<ShownRate> instructions_per_cycle(const Kernel& kernel) {
  const KernelCounts counts{kernel};
  if (const auto counted = ratio_value(counts, counted_ipc))
    return ShownRate{*counted, false, true};
  return estimated_rate(counts, estimated_ipc);
}

/// Returns the declared work per second of the GPU's time or of self time, or else the sampler's
/// estimate of that rate.
inline std::optional<ShownRate> rate_of_work(const Kernel& kernel, const char* declared,
                                             const char* estimated) {
  const Batch total = timed_work(kernel, {declared});
  const double* work = find_count(total.counts, declared);
  const double on_gpu = own_gpu_seconds(total.counts);
  const double seconds = on_gpu > 0 ? on_gpu : total.seconds;
  if (work == nullptr || seconds <= 0) return estimated_rate(KernelCounts{kernel}, estimated);
  return ShownRate{ratio_or_zero(*work, seconds), false, true};
}

inline std::optional<ShownRate> flops_per_second(const Kernel& kernel) {
  return rate_of_work(kernel, flops_count, estimated_flop_rate);
}

inline std::optional<ShownRate> bytes_per_second(const Kernel& kernel) {
  return rate_of_work(kernel, bytes_count, estimated_byte_rate);
}

}  // namespace akin::detail
