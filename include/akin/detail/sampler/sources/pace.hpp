// The sampling rate, and the throttle that lowers it in a long run.
#pragma once

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/parse_number.hpp>

namespace akin::detail::sampler {

struct Pace {
  /// Samples per second outside `measure`, unless AKIN_SAMPLER_HZ says otherwise.
  static constexpr long usual_rate = 333;
  static constexpr long measuring_rate = 2500;

  explicit Pace(long samples_per_second, bool is_default = false)
      : rate{samples_per_second}, may_slow_down{is_default} {}

  /// The period is not a round number, so that samples don't fall in step with periodic work.
  [[nodiscard]] std::chrono::nanoseconds period() const {
    return std::chrono::nanoseconds{997'000'000 / rate};
  }

  /// The time between two rounds, in which at most a quarter of a ring fills.
  [[nodiscard]] std::chrono::nanoseconds between_drains() const {
    return std::min<std::chrono::nanoseconds>(25 * period(), std::chrono::milliseconds{30});
  }

  long rate;
  bool may_slow_down;
};

/// Makes a long run cheaper by sampling and draining less often, for as long as the samples fall in
/// kernels that have already had many.
class Throttle {
 public:
  /// The factors by which the sampling period and the time between rounds are lengthened.
  struct Factors {
    long period;
    long between_drains;
  };

  /// Notes a sample. `samples` is how many its kernel has had on its thread.
  void note_sample(std::uint64_t samples, double seconds) {
    constexpr double memory = 16;  // the length of the moving average, in samples
    for (std::size_t i = 0; i < steps.size(); ++i) {
      const double is_little_known = samples < steps[i].samples ? 1 : 0;
      little_known_[i] += (is_little_known - little_known_[i]) / memory;
    }
    seconds_ += seconds;
  }

  /// Restores the full rate. A new kernel may have just one short call, which would be over before
  /// its samples could raise the rate.
  void note_new_kernel() {
    little_known_.fill(1);
    ++new_kernels_;
  }

  /// Whether a new kernel should restore the full rate. This is rationed, or a program that gives
  /// each time step a new name would stay at the full rate.
  [[nodiscard]] bool wants_new_kernels() const {
    constexpr double at_the_start = 100;
    return steps_taken_ > 0 && new_kernels_ < at_the_start + seconds_per_thread_;
  }

  Factors factors(std::size_t threads) {
    seconds_per_thread_ = seconds_ / static_cast<double>(std::max<std::size_t>(threads, 1));
    // A step that has been taken has a looser threshold, so that the rate doesn't oscillate.
    const auto is_due = [&](std::size_t i) {
      return seconds_per_thread_ >= steps[i].seconds &&
             little_known_[i] < (i < steps_taken_ ? 0.35 : 0.1);
    };
    std::size_t due = 0;
    while (due < steps.size() && is_due(due)) ++due;
    steps_taken_ = due;
    return due == 0 ? Factors{1, 1} : steps[due - 1].factors;
  }

 private:
  /// A step of throttling. It is taken after `seconds` of CPU time per thread, once nearly all
  /// samples fall in kernels that have had at least `samples`.
  struct Step {
    double seconds;
    std::uint64_t samples;
    Factors factors;
  };

  static constexpr std::array<Step, 4> steps{
      {{0.5, 12, {1, 2}}, {2, 24, {2, 4}}, {4, 48, {3, 5}}, {16, 64, {6, 8}}}};

  /// For each step, the share of recent samples whose kernels have had too few for it.
  std::array<double, steps.size()> little_known_{1, 1, 1, 1};
  double seconds_ = 0;
  double seconds_per_thread_ = 0;
  double new_kernels_ = 0;
  std::size_t steps_taken_ = 0;
};

inline Pace parse_pace(const std::string& setting) {
  constexpr long least = 10;
  constexpr long most = 10'000;
  if (setting.empty()) return Pace{Pace::usual_rate, true};
  const long rate = parse_number<long>(setting).value_or(0);
  if (rate >= least && rate <= most) return Pace{rate};
  fail("AKIN_SAMPLER_HZ is '{}', but must be a whole number from {} to {}", setting, least, most);
}

}  // namespace akin::detail::sampler
