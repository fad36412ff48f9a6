// Limits how long the program's threads may be held for walks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// One kernel's budget. A held thread may keep its whole team waiting, so all threads of the kernel
/// share it.
class KernelHoldBudget {
 public:
  /// Adds to the budget for one sample. `seconds` is the sample's share of the team's elapsed time.
  void earn(double seconds) {
    seconds_left_ += 0.005 * seconds;
    kernel_seconds_ += seconds;
  }

  /// Returns the most steps that the walk of a held call may take. A hold is urgent if the kernel
  /// has no count without it. An urgent hold may exceed the budget, since a deep loop nest would
  /// have to run for seconds to earn its walk.
  [[nodiscard]] std::uint64_t steps(bool is_urgent) const {
    constexpr double steps_per_second = 1e7;
    const double seconds =
        std::max(seconds_left_, may_overdraw(is_urgent) ? 0.1 * kernel_seconds_ : 0);
    return static_cast<std::uint64_t>(std::clamp(seconds, 0.01, 0.05) * steps_per_second);
  }

  /// Reserves the time of a typical hold, and returns whether the hold is allowed. The time is
  /// taken at once, since many threads may ask before the first has waited. One hold that a busy
  /// machine has drawn out doesn't rule out a second, urgent one.
  bool reserve(bool is_urgent) {
    constexpr std::size_t hopeless = 4;
    if (failures_in_a_row_ >= hopeless) return false;
    if (seconds_left_ <= 0 && !may_overdraw(is_urgent)) return false;
    seconds_left_ -= reserved_seconds;
    ++reservations_;
    return true;
  }

  /// Replaces the reserved time by the time that the hold really took.
  void settle(double seconds, bool was_counted) {
    seconds_left_ += reserved_seconds - seconds;
    failures_in_a_row_ = was_counted ? 0 : failures_in_a_row_ + 1;
  }

 private:
  static constexpr double reserved_seconds = 0.002;

  [[nodiscard]] bool may_overdraw(bool is_urgent) const { return is_urgent && reservations_ < 2; }

  double kernel_seconds_ = 0;
  double seconds_left_ = 0.005;
  std::size_t reservations_ = 0;
  std::size_t failures_in_a_row_ = 0;
};

/// Limits the sum of all holds, since each kernel has its own budget, and gets a new one after a
/// reset.
class ProcessHoldBudget {
 public:
  [[nodiscard]] bool are_allowed() const { return waited_ < 0.1 + 0.02 * age_.seconds(); }
  void settle(double seconds) { waited_ += seconds; }

 private:
  Stopwatch age_;
  double waited_ = 0;
};

}  // namespace akin::detail::sampler
