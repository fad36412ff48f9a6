#pragma once

#include <algorithm>

#include <akin/detail/system/clock.hpp>

namespace akin::detail::counting {

/// Says at which scope edges a thread looks whether its workers have changed.
class Lookout {
 public:
  explicit Lookout(const Clock& clock)
      : millisecond_{static_cast<Ticks>(1e-3 / clock.seconds_per_tick())}, start_{clock.now()} {}

  /// At the end of a stretch of this length.
  [[gnu::always_inline]] bool is_due(Ticks now, Ticks length, bool has_no_workers) {
    if (now < end_of_pause_) return false;
    if (now >= last_look_ + millisecond_) return true;
    // A first team's work would be lost if it were noticed late. So for a while, a look follows
    // each stretch that was long enough to start a thread.
    if (!has_no_workers || length < millisecond_ / 50 || eager_looks_left_ == 0) return false;
    --eager_looks_left_;
    return true;
  }

  /// Whether the time since the last look is little more than the stretch that has ended.
  [[nodiscard]] bool has_looked_just_before(Ticks now, Ticks length) const {
    return now - std::min(now, last_look_) <= length + length / 4 + millisecond_;
  }

  void note_look(Ticks now) { last_look_ = now; }

  /// Takes the cost of an update of the crew. Where threads keep coming and going, looks pause so
  /// that updates take 1% of the time at most.
  void note_cost(Ticks cost) {
    const Ticks allowance = 10 * millisecond_;
    spent_ += cost;
    if (spent_ > allowance) end_of_pause_ = start_ + 100 * (spent_ - allowance);
  }

 private:
  Ticks millisecond_;
  Ticks start_;
  Ticks last_look_ = 0;
  Ticks spent_ = 0;
  Ticks end_of_pause_ = 0;
  unsigned eager_looks_left_ = 1000;
};

}  // namespace akin::detail::counting
