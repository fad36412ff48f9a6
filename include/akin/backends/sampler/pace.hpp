// How often threads are sampled.
#pragma once

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <cstdint>
#include <string>

#include <akin/model/error.hpp>
#include <akin/model/parse_number.hpp>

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
    constexpr std::uint64_t to_know_a_kernel = 64;
    constexpr std::uint64_t to_meet_a_kernel = 16;
    constexpr double memory = 16;  // in samples
    little_known_ += ((samples < to_know_a_kernel ? 1 : 0) - little_known_) / memory;
    unknown_ += ((samples < to_meet_a_kernel ? 1 : 0) - unknown_) / memory;
    seconds_ += seconds;
  }

  Factors factors(std::size_t threads) {
    const double seconds = seconds_ / static_cast<double>(std::max<std::size_t>(threads, 1));
    is_slow_ = seconds >= 4 && little_known_ < (is_slow_ ? 0.35 : 0.1);
    if (is_slow_) return seconds < 16 ? Factors{2, 4} : Factors{5, 6};
    return {1, seconds >= 1 && unknown_ < 0.1 ? 2 : 1};
  }

 private:
  // Shares of the latest samples.
  double little_known_ = 1;
  double unknown_ = 1;
  double seconds_ = 0;
  bool is_slow_ = false;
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
