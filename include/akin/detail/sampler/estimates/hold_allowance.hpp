// How long the host's threads may wait for walks.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>

#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// A held thread may keep its whole team waiting, so all threads of a kernel share this.
class KernelHolds {
 public:
  /// `seconds` is a sample's part of the team's elapsed time.
  void earn(double seconds) {
    seconds_left_ += 0.005 * seconds;
    kernel_seconds_ += seconds;
  }

  /// The most that the walk of a held call may take. A hold is urgent if the kernel has no count
  /// without it. It may take more, as a deep nest would need seconds to earn its walk.
  [[nodiscard]] std::uint64_t steps(bool is_urgent) const {
    constexpr double steps_per_second = 1e7;
    const double seconds =
        std::max(seconds_left_, may_overdraw(is_urgent) ? 0.1 * kernel_seconds_ : 0);
    return static_cast<std::uint64_t>(std::clamp(seconds, 0.01, 0.05) * steps_per_second);
  }

  /// Books a typical wait at once, as many threads may ask before the first has waited. One wait
  /// that the machine has drawn out doesn't rule out a second that is urgent.
  bool book(bool is_urgent) {
    constexpr std::size_t hopeless = 4;
    if (failures_in_a_row_ >= hopeless) return false;
    if (seconds_left_ <= 0 && !may_overdraw(is_urgent)) return false;
    seconds_left_ -= booked_seconds;
    ++bookings_;
    return true;
  }

  void settle(double seconds, bool was_counted) {
    seconds_left_ += booked_seconds - seconds;
    failures_in_a_row_ = was_counted ? 0 : failures_in_a_row_ + 1;
  }

 private:
  static constexpr double booked_seconds = 0.002;

  [[nodiscard]] bool may_overdraw(bool is_urgent) const { return is_urgent && bookings_ < 2; }

  double kernel_seconds_ = 0;
  double seconds_left_ = 0.005;
  std::size_t bookings_ = 0;
  std::size_t failures_in_a_row_ = 0;
};

/// Each kernel has an allowance of its own, and a new one after a reset. This limits their sum.
class ProcessHolds {
 public:
  [[nodiscard]] bool are_allowed() const { return waited_ < 0.1 + 0.02 * age_.seconds(); }
  void settle(double seconds) { waited_ += seconds; }

 private:
  Stopwatch age_;
  double waited_ = 0;
};

}  // namespace akin::detail::sampler
