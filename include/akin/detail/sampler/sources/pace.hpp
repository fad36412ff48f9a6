// How often threads are sampled.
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
  /// Outside `measure`, unless AKIN_SAMPLER_HZ says otherwise.
  static constexpr long usual_rate = 333;
  static constexpr long measuring_rate = 2500;

  explicit Pace(long samples_per_second, bool is_default = false)
      : rate{samples_per_second}, may_slow_down{is_default} {}

  /// No round number, so as not to keep step with the host.
  [[nodiscard]] std::chrono::nanoseconds period() const {
    return std::chrono::nanoseconds{997'000'000 / rate};
  }

  /// The time in which a quarter of a ring fills, at most.
  [[nodiscard]] std::chrono::nanoseconds between_drains() const {
    return std::min<std::chrono::nanoseconds>(25 * period(), std::chrono::milliseconds{30});
  }

  long rate;
  bool may_slow_down;
};

/// Makes a long run cheaper, for as long as its samples are of kernels that are well known.
class Throttle {
 public:
  /// By how much these times are to be longer than usual.
  struct Factors {
    long period;
    long between_drains;
  };

  /// `samples` is how many the sample's kernel has had on its thread.
  void note_sample(std::uint64_t samples, double seconds) {
    constexpr double memory = 16;  // in samples
    for (std::size_t i = 0; i < steps.size(); ++i)
      little_known_[i] += ((samples < steps[i].samples ? 1 : 0) - little_known_[i]) / memory;
    seconds_ += seconds;
  }

  /// A new kernel may have just one short call, which would be over before its samples show it.
  void note_new_kernel() {
    little_known_.fill(1);
    ++new_kernels_;
  }

  /// Whether a new kernel should bring the full rate back. That is rationed, or a program that
  /// names each time step anew would stay at the full rate.
  [[nodiscard]] bool wants_news_of_kernels() const {
    constexpr double at_the_start = 100;
    return steps_taken_ > 0 && new_kernels_ < at_the_start + seconds_per_thread_;
  }

  Factors factors(std::size_t threads) {
    seconds_per_thread_ = seconds_ / static_cast<double>(std::max<std::size_t>(threads, 1));
    // A step that was taken is given up less readily, so that the rate doesn't flutter.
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
  /// Is taken after these seconds of each thread, once nearly all samples are of kernels that have
  /// had this many.
  struct Step {
    double seconds;
    std::uint64_t samples;
    Factors factors;
  };

  static constexpr std::array<Step, 4> steps{
      {{0.5, 12, {1, 2}}, {2, 24, {2, 4}}, {4, 48, {3, 5}}, {16, 64, {6, 8}}}};

  std::array<double, steps.size()> little_known_{1, 1, 1, 1};  // shares of the latest samples
  double seconds_ = 0;
  double seconds_per_thread_ = 0;
  double new_kernels_ = 0;
  std::size_t steps_taken_ = 0;
};

[[gnu::cold]] inline Pace parse_pace(const std::string& setting) {
  constexpr long least = 10;
  constexpr long most = 10'000;
  if (setting.empty()) return Pace{Pace::usual_rate, true};
  const long rate = parse_number<long>(setting).value_or(0);
  if (rate >= least && rate <= most) return Pace{rate};
  fail("AKIN_SAMPLER_HZ is '{}', but must be a whole number from {} to {}", setting, least, most);
}

}  // namespace akin::detail::sampler
