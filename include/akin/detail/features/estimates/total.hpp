// Extrapolates from the intervals whose instructions were counted to the work of a whole kernel.
// docs/estimates.md describes the methods: by calls, by the rate of calls, by pairs and by bursts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>

#include <akin/detail/features/estimates/readings.hpp>
#include <akin/detail/features/sets/sampled.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::sampler {

// Counts with this prefix exist only in the collector and in checkpoints. A profile holds what is
// derived from them.
inline constexpr const char* raw_prefix = "sampler.";
inline constexpr const char* call_readings = "sampler.calls.";
inline constexpr const char* pair_readings = "sampler.pairs.";
inline constexpr const char* paired_samples = "sampler.paired";
// Only unmodified programs have bursts. These are their readings, the bursts that began in the
// kernel, and those that stayed in it.
inline constexpr const char* burst_readings = "sampler.bursts.";
inline constexpr const char* bursts_begun = "sampler.bursts_begun";
inline constexpr const char* bursts_paired = "sampler.bursts_paired";
inline constexpr const char* work_seconds = "sampler.work_seconds";
/// The part of `work_seconds` whose samples were lost because the ring was full.
inline constexpr const char* dropped_seconds = "sampler.dropped_seconds";
/// The part of `work_seconds` that helper threads spent.
inline constexpr const char* helpers_seconds = "sampler.helpers_seconds";

/// An estimate with a larger relative error is left out.
inline constexpr double largest_error = 0.25;

inline std::string reading_name(const char* method, std::size_t sum) {
  return method + std::to_string(sum);
}

inline Readings readings_in(const Counts& counts, const char* method) {
  Readings readings;
  for (std::size_t i = 0; i < Readings::sum_count; ++i)
    readings.sums[i] = count_or_zero(counts, reading_name(method, i));
  return readings;
}

/// The estimated work of all of a kernel's calls.
struct Total {
  Estimate instructions;
  double flops = 0;
  double bytes = 0;
};

/// Returns `each` times `amount` instructions, with flops and bytes in proportion. `more_error` is
/// independent of the error of `each`, so their squares add.
inline Total total_of(const Readings& readings, Estimate each, double amount, double more_error) {
  const double instructions = each.value * amount;
  const double scale = ratio_or_zero(instructions, readings.sums[Readings::instructions]);
  return {{instructions, std::hypot(each.error, more_error)},
          std::max(scale * readings.sums[Readings::flops], 0.0),
          std::max(scale * readings.sums[Readings::bytes], 0.0)};
}

/// Returns one thread's CPU time in the mean call.
inline double working_seconds(const Kernel& kernel, const Counts& counts, const Readings& calls) {
  return std::min(ratio_or_zero(kernel.seconds, kernel.calls),
                  ratio_or_zero(count_or_zero(counts, work_seconds),
                                kernel.calls * calls.mean(Readings::threads)));
}

/// Returns the work of a few unusually long calls, as a share of the work of the rest. The times of
/// the counted calls can't show that such calls were missed, since a call that was preempted looks
/// just as long.
inline double share_of_rare_calls(const CallTimes& times, double working) {
  if (times.empty()) return 0;
  return std::max(ratio_or_zero(working, 1.1 * times.quantile(0.95)) - 1, 0.0);
}

/// Returns whether the calls take about equally long. Noise alone can make them differ by a factor
/// of 2.
inline bool are_alike(const CallTimes& times) {
  return !times.empty() && times.quantile(0.95) < 2 * times.quantile(0.05);
}

/// Returns the relative difference between the time of the counted calls and that of the mean call,
/// plus a part for failed walks. The mean call's time lies between a thread's CPU time (`working`)
/// and the elapsed time, which includes sleep and preemption.
inline double time_mismatch(const Kernel& kernel, const Readings& calls, double working,
                            double noise) {
  const double counted = calls.mean(Readings::seconds);
  const double typical = std::clamp(counted, working, ratio_or_zero(kernel.seconds, kernel.calls));
  constexpr double disturbance = 100e-9;  // the seconds that copying its stack adds to a call
  return calls.failed_share() / 4 +
         ratio_or_zero(std::max(std::abs(counted - typical) - disturbance - noise, 0.0),
                       std::min(counted, typical));
}

/// Returns the relative error that remains if the counted calls all did the same work, or nothing
/// if calls differ in size. The times of equal calls differ only by noise, so that much is
/// tolerated in the other calls too.
inline std::optional<double> error_of_equal_calls(const Kernel& kernel, const Readings& calls,
                                                  double working) {
  const bool did_same_work =
      calls.instructions_per_interval().error - calls.mean(Readings::bias) < 0.05;
  // Noise can't make many calls far shorter than the mean.
  const bool some_are_small =
      !kernel.call_times.empty() && 4 * kernel.call_times.quantile(0.1) < working;
  if (!did_same_work || some_are_small) return std::nullopt;
  return time_mismatch(kernel, calls, working, calls.spread_of_seconds()) / 2;
}

/// Estimates the total as the mean of the counted calls times the number of calls. That doesn't
/// depend on the machine's speed, so other load can't distort it. But the counted calls must be
/// typical, which is judged by their times.
inline Total by_calls(const Kernel& kernel, const Counts& counts, const Readings& calls) {
  const Estimate each = calls.instructions_per_interval();
  const double working = working_seconds(kernel, counts, calls);
  const double rare = share_of_rare_calls(kernel.call_times, working);
  if (rare <= 0 && are_alike(kernel.call_times)) return total_of(calls, each, kernel.calls, 0);
  const double error = error_of_equal_calls(kernel, calls, working)
                           .value_or(time_mismatch(kernel, calls, working, 0));
  return total_of(calls, each, kernel.calls, std::max(error, rare));
}

/// Returns the relative error of a rate. A rate changes with the kernel's phases and with other
/// load, so the error grows with the share of the kernel's `samples` that came after the last
/// reading.
inline double error_of_rate(const Readings& readings, double samples) {
  return 0.02 + 0.2 * std::max(1 - ratio_or_zero(readings.sums[Readings::samples], samples), 0.0);
}

/// Estimates the total as the instructions per second of the counted calls times the time of all
/// calls.
inline Total by_rate_of_calls(const Kernel& kernel, const Counts& counts, const Readings& calls) {
  // If data is rewritten, all counted calls were held at their start. Their rate is not typical,
  // since a thread that has just slept runs at a different speed.
  if (calls.sums[Readings::found_rewriting] > 0) return {};
  constexpr double disturbance = 300e-9;
  constexpr double short_interval_error = 0.04;
  // The counted calls may have had more or less than their share of any sleep or preemption.
  const double samples = count_or_zero(counts, work_samples);
  const double unsampled =
      ratio_or_zero(kernel.seconds, count_or_zero(counts, sampled_seconds)) - 1;
  const double waiting_error = std::max(unsampled - ratio_or_zero(1, std::sqrt(samples)), 0.0) / 2;
  // If all calls do the same work, other load may have slowed just those that weren't counted.
  const double working = working_seconds(kernel, counts, calls);
  const double load_error = share_of_rare_calls(kernel.call_times, working) > 0
                                ? 0
                                : error_of_equal_calls(kernel, calls, working).value_or(0);
  const double error = short_interval_error + waiting_error + load_error +
                       error_of_rate(calls, samples) + calls.failed_share() / 4 +
                       ratio_or_zero(disturbance, calls.mean(Readings::seconds));
  return total_of(calls, calls.instructions_per_second(), kernel.seconds, error);
}

/// Returns the relative error of the rate between pairs of samples. Unpaired samples add to it,
/// since pairs fit only into the longer calls, which may be the slower ones.
inline double error_of_pair_rate(const Readings& pairs, double paired, double all_samples) {
  const double unpaired = 1 - ratio_or_zero(paired, all_samples);
  const double failed = pairs.failed_share();
  return error_of_rate(pairs, paired) + failed * (0.25 + failed) + unpaired / 4;
}

/// Estimates the total as the instructions per second between pairs of samples times the time that
/// all samples represent. The pairs stand for `paired` of those samples.
inline Total by_pairs(const Counts& counts, const Readings& pairs, double paired) {
  const double seconds = count_or_zero(counts, work_seconds);
  // While a ring was full, its thread may have moved on to another kernel.
  const double unseen = ratio_or_zero(count_or_zero(counts, dropped_seconds), seconds);
  const double error =
      error_of_pair_rate(pairs, paired, count_or_zero(counts, work_samples)) + unseen / 2;
  return total_of(pairs, pairs.instructions_per_second(), seconds, error);
}

/// Returns the better of the estimates from the usual pairs and from bursts.
inline Total by_any_pairs(const Counts& counts) {
  const Total usual =
      by_pairs(counts, readings_in(counts, pair_readings), count_or_zero(counts, paired_samples));
  const double share =
      ratio_or_zero(count_or_zero(counts, bursts_paired), count_or_zero(counts, bursts_begun));
  const Total bursts = by_pairs(counts, readings_in(counts, burst_readings),
                                share * count_or_zero(counts, work_samples));
  return share > 0 && bursts.instructions.error < usual.instructions.error ? bursts : usual;
}

/// Returns the estimate with the smallest error among the three methods. It returns nothing if each
/// is too uncertain or exceeds what a core can execute, or if calls and pairs contradict each
/// other.
inline std::optional<Total> estimate_total(const Kernel& kernel, const Counts& counts,
                                           double cycles) {
  constexpr double most_per_cycle = 11;
  const auto is_usable = [&](const Estimate& estimate) {
    return estimate.value > 0 && estimate.value <= most_per_cycle * cycles &&
           estimate.error < largest_error;
  };
  const Readings calls = readings_in(counts, call_readings);
  // Pairs are always walked after the fact, so rewritten data makes them useless.
  const Total paired = calls.sums[Readings::found_rewriting] > 0 ? Total{} : by_any_pairs(counts);
  std::optional<Total> best;
  if (is_usable(paired.instructions)) best = paired;
  // The walk of a call follows neither tasks nor other threads, and can't see that a call ended
  // early.
  constexpr double negligible = 0.03;
  const double helped = count_or_zero(counts, helpers_seconds);
  if (helped > negligible * count_or_zero(counts, work_seconds)) return best;
  const bool was_cut_short =
      count_or_zero(counts, unfinished_seconds) > negligible * kernel.seconds;
  const auto fits_pairs = [&](const Estimate& estimate) {
    const double gap = std::abs(ratio_or_zero(estimate.value, paired.instructions.value) - 1);
    return !is_usable(paired.instructions) ||
           gap < 0.1 + 2 * (estimate.error + paired.instructions.error);
  };
  const Total rated = by_rate_of_calls(kernel, counts, calls);
  // If the rate of the calls is close to that of the pairs, the walks were complete, and any other
  // disagreement is noise.
  const bool are_walks_whole = fits_pairs({rated.instructions.value, 0});
  bool are_calls_usable = false;
  bool do_calls_fit = false;
  for (const Total& total : {was_cut_short ? Total{} : by_calls(kernel, counts, calls), rated}) {
    const Estimate& estimate = total.instructions;
    if (!is_usable(estimate)) continue;
    are_calls_usable = true;
    if (!are_walks_whole && !fits_pairs(estimate)) continue;
    do_calls_fit = true;
    if (!best || estimate.error < best->instructions.error) best = total;
  }
  // If calls and pairs disagree, either may be wrong. A call may have been cut short, as by an
  // exception, and pairs may have read data that was rewritten.
  return are_calls_usable && !do_calls_fit ? std::nullopt : best;
}

}  // namespace akin::detail::sampler
