// Decides at which scope edges a thread checks whether its OpenMP workers have changed.
#pragma once

#include <algorithm>

#include <akin/detail/system/clock.hpp>

namespace akin::detail::counting {

/// An interval is the time between two scope edges.
class TeamCheckSchedule {
 public:
  explicit TeamCheckSchedule(const Clock& clock)
      : millisecond_{static_cast<Ticks>(1e-3 / clock.seconds_per_tick())}, start_{clock.now()} {}

  /// Whether to check at the end of an interval of this length.
  [[gnu::always_inline]] bool is_due(Ticks now, Ticks length, bool has_no_workers) {
    if (now < end_of_pause_) return false;
    if (now >= last_check_ + millisecond_) return true;
    // The first team's work would be lost if it were noticed late. So for a while, a check follows
    // each interval that was long enough to start a thread.
    if (!has_no_workers || length < millisecond_ / 50 || eager_checks_left_ == 0) return false;
    --eager_checks_left_;
    return true;
  }

  /// Whether the time since the last check is little more than the interval that has just ended.
  [[nodiscard]] bool has_checked_just_before(Ticks now, Ticks length) const {
    return now - std::min(now, last_check_) <= length + length / 4 + millisecond_;
  }

  void note_check(Ticks now) { last_check_ = now; }

  /// Records the cost of an update of the worker set. Where threads keep starting and ending,
  /// checks pause so that updates take at most 1% of the time.
  void note_cost(Ticks cost) {
    const Ticks allowance = 10 * millisecond_;
    spent_ += cost;
    if (spent_ > allowance) end_of_pause_ = start_ + 100 * (spent_ - allowance);
  }

 private:
  Ticks millisecond_;
  Ticks start_;
  Ticks last_check_ = 0;
  Ticks spent_ = 0;
  Ticks end_of_pause_ = 0;
  unsigned eager_checks_left_ = 1000;
};

}  // namespace akin::detail::counting
