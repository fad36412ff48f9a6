// Weighted sums over the intervals of a kernel whose instructions were counted. An interval is a
// whole call, or the time between two samples. The sums add up over threads, and give a mean with
// its error.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <akin/detail/features/estimates/work_done.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::sampler {

/// A value and its relative error.
struct Estimate {
  double value = 0;
  double error = 1;
};

struct Readings {
  /// The indices of `sums`. Those from `instructions` to `threads` are sums of a quantity times the
  /// interval's weight, so `mean` gives the quantity's weighted mean.
  enum Sum : std::size_t {
    weight,
    weight_squared,
    doubt,     // the relative error of each interval's own count, times its weight
    bias,      // the latest relative error that all intervals may share, times the weight
    samples,   // the samples that the walks represent, whether they succeeded or failed
    failures,  // the weight of the walks that failed
    instructions,
    instructions_squared,
    seconds,
    seconds_squared,
    instructions_by_seconds,
    flops,
    bytes,
    own_variance,  // the variance of an interval's instructions, as its walk estimated it
    threads,
    // The threads that found that the program rewrites data before a walk reads it.
    found_rewriting,
    held,  // the weight of the calls that were held for their walks
    sum_count
  };

  /// Returns the sums for one interval, which represents the `new_samples` since the previous one.
  /// That number grows during a run, so the weight is only its square root, times `weight_factor`;
  /// otherwise the last few intervals would outweigh all others. `own_doubt` is the relative error
  /// of `work`.
  static Readings of(const WorkDone& work, double time, double new_samples, double own_doubt,
                     double weight_factor = 1) {
    const double count = work.instructions;
    const double own_weight = weight_factor * std::sqrt(new_samples);
    Readings one;
    one.sums[weight] = 1;
    one.sums[weight_squared] = own_weight;
    one.sums[doubt] = own_doubt;
    one.sums[instructions] = count;
    one.sums[instructions_squared] = count * count;
    one.sums[seconds] = time;
    one.sums[seconds_squared] = time * time;
    one.sums[instructions_by_seconds] = count * time;
    one.sums[flops] = work.flops;
    one.sums[bytes] = work.bytes;
    one.sums[own_variance] = work.spread * work.spread;
    for (double& sum : one.sums) sum *= own_weight;
    one.sums[samples] = new_samples;
    return one;
  }

  /// Returns the sums for a walk that failed. `severity` multiplies its weight.
  static Readings failure(double new_samples, double severity = 1) {
    Readings one;
    one.sums[samples] = new_samples;
    one.sums[failures] = severity * std::sqrt(new_samples);
    return one;
  }

  Readings& operator+=(const Readings& more) {
    for (std::size_t i = 0; i < sum_count; ++i) sums[i] += more.sums[i];
    return *this;
  }

  /// Returns the negated sums. Adding them takes these readings back out of a total.
  [[nodiscard]] Readings opposite() const {
    Readings negated = *this;
    for (double& sum : negated.sums) sum = -sum;
    return negated;
  }

  [[nodiscard]] double mean(Sum sum) const { return ratio_or_zero(sums[sum], sums[weight]); }

  [[nodiscard]] double failed_share() const {
    return ratio_or_zero(sums[failures], sums[failures] + sums[weight]);
  }

  [[nodiscard]] double spread_of_seconds() const {
    return std::sqrt(std::max(mean(seconds_squared) - mean(seconds) * mean(seconds), 0.0));
  }

  [[nodiscard]] Estimate instructions_per_interval() const {
    return estimate(mean(instructions),
                    mean(instructions_squared) - mean(instructions) * mean(instructions));
  }

  [[nodiscard]] Estimate instructions_per_second() const {
    const double rate = ratio_or_zero(sums[instructions], sums[seconds]);
    return estimate(rate, variance_around(rate));
  }

  /// Returns how much the intervals' rates differ, relative to their mean.
  [[nodiscard]] double spread_of_rates() const {
    const double variance = variance_around(instructions_per_second().value);
    return ratio_or_zero(std::sqrt(std::max(variance, 0.0)), mean(instructions));
  }

  std::array<double, sum_count> sums{};

 private:
  [[nodiscard]] double variance_around(double rate) const {
    return mean(instructions_squared) - 2 * rate * mean(instructions_by_seconds) +
           rate * rate * mean(seconds_squared);
  }

  /// Returns `value` with its error. `variance` is that of one interval's instructions. A few
  /// intervals may agree by chance, so the error is raised when there are few, and most for a
  /// single one.
  [[nodiscard]] Estimate estimate(double value, double variance) const {
    if (sums[instructions] <= 0) return {};
    const double intervals = ratio_or_zero(sums[weight] * sums[weight], sums[weight_squared]);
    const double spread =
        ratio_or_zero(std::sqrt(std::max({variance, mean(own_variance), 0.0})), mean(instructions));
    const double standard_error = ratio_or_zero(spread, std::sqrt(std::max(intervals - 1, 0.25)));
    const double small_sample_error = ratio_or_zero(0.2, intervals * intervals);
    // If one thread found that data is rewritten, only held calls can be trusted, on any thread.
    const double late_data_error = sums[found_rewriting] > 0 ? 1 - mean(held) : 0;
    return {value, standard_error * (1 + 4 * small_sample_error) + small_sample_error +
                       mean(doubt) + mean(bias) + late_data_error};
  }
};

}  // namespace akin::detail::sampler
