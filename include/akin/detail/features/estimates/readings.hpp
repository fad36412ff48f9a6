// Sums over the stretches of a kernel whose work was counted: whole calls, or the gaps between two
// samples. They add over threads, and give a mean with its error.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>

#include <akin/detail/features/estimates/work_done.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::sampler {

/// A value, and the share of it by which it may be off.
struct Estimate {
  double value = 0;
  double error = 1;
};

struct Readings {
  enum Sum : std::size_t {
    weight,
    weight_squared,
    doubt,
    bias,     // the latest share by which all stretches may be off alike, times the weight
    samples,  // that the attempts stand for
    failures,
    instructions,
    instructions_squared,
    seconds,
    seconds_squared,
    instructions_by_seconds,
    flops,
    bytes,
    own_variance,  // of a stretch's instructions, as its walk saw it
    threads,
    found_rewriting,  // the threads that did
    held,             // the weight of the calls that were held for their walks
    sum_count
  };

  /// A stretch stands for the samples since the one before. Those grow in number, so its weight is
  /// only their root, lest the last few stretches outweigh all others. `own_doubt` is a share of
  /// its work, and its weight is multiplied by `weight_factor`.
  static Readings of(const WorkDone& work, double time, double new_samples, double own_doubt,
                     double weight_factor = 1) {
    const double count = work.instructions;
    const double own_weight = weight_factor * std::sqrt(new_samples);
    Readings one{{1, own_weight, own_doubt, 0, 0, 0, count, count * count, time, time * time,
                  count * time, work.flops, work.bytes, work.spread * work.spread}};
    for (double& sum : one.sums) sum *= own_weight;
    one.sums[samples] = new_samples;
    return one;
  }

  static Readings failure(double new_samples, double gravity = 1) {
    Readings one;
    one.sums[samples] = new_samples;
    one.sums[failures] = gravity * std::sqrt(new_samples);
    return one;
  }

  Readings& operator+=(const Readings& more) {
    for (std::size_t i = 0; i < sum_count; ++i) sums[i] += more.sums[i];
    return *this;
  }

  /// What takes these readings back out of a sum.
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

  [[nodiscard]] Estimate instructions_per_stretch() const {
    return estimate(mean(instructions),
                    mean(instructions_squared) - mean(instructions) * mean(instructions));
  }

  [[nodiscard]] Estimate instructions_per_second() const {
    const double rate = ratio_or_zero(sums[instructions], sums[seconds]);
    return estimate(rate, mean(instructions_squared) - 2 * rate * mean(instructions_by_seconds) +
                              rate * rate * mean(seconds_squared));
  }

  std::array<double, sum_count> sums{};

 private:
  /// `variance` is that of one stretch's instructions. A few stretches may agree by chance, so it
  /// is taken to be larger, and one alone is no more than a hint.
  [[nodiscard]] Estimate estimate(double value, double variance) const {
    if (sums[instructions] <= 0) return {};
    const double stretches = ratio_or_zero(sums[weight] * sums[weight], sums[weight_squared]);
    const double spread =
        ratio_or_zero(std::sqrt(std::max({variance, mean(own_variance), 0.0})), mean(instructions));
    const double standard_error = ratio_or_zero(spread, std::sqrt(std::max(stretches - 1, 0.25)));
    const double for_few = ratio_or_zero(0.2, stretches * stretches);
    // What one thread has found holds for the others too.
    const double on_late_data = sums[found_rewriting] > 0 ? 1 - mean(held) : 0;
    return {value,
            standard_error * (1 + 4 * for_few) + for_few + mean(doubt) + mean(bias) + on_late_data};
  }
};

}  // namespace akin::detail::sampler
