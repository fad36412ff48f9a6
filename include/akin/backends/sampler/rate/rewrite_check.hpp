// Finds out whether the data that decides a kernel's work is rewritten before a walk reads it.
//
// A walk comes up to 0.25 s after the start of its call. So now and then the kernel's own thread
// copies, at the start of a call, the blocks that the last walk read. A replay then tries the same
// turns as that walk, but reads the copy. If the present data gives another count, the data is
// rewritten, and from then on only replays count.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <akin/backends/sampler/rate/counting.hpp>

namespace akin::detail::sampler {

class RewriteCheck {
 public:
  /// The first walk of a call.
  struct Walk {
    LongWalk::Options options;
    Counted counted;
  };

  [[nodiscard]] bool is_rewritten() const {
    constexpr double tolerable_gap = 0.15;
    return largest_gap_ > tolerable_gap;
  }

  /// The share by which late data has changed the counts, for as long as they are still used.
  [[nodiscard]] double doubt() const { return is_rewritten() ? 0 : largest_gap_; }

  /// Returns the blocks that the next call is to copy, if any.
  std::vector<Address> plan_next_call(bool calls_differ) {
    has_copy_ = last_ && (is_rewritten() || is_check_due(calls_differ));
    return has_copy_ ? last_->counted.reads.blocks : std::vector<Address>{};
  }

  /// Those of the walk that the next one is to replay, if any. A replay that has counted needs no
  /// other, so the next walk tries new turns.
  [[nodiscard]] std::optional<LongWalk::Options> options_to_replay() const {
    if (!has_copy_ || (is_rewritten() && can_trust(last_->counted))) return std::nullopt;
    return last_->options;
  }

  /// `repeat()` walks the same call once more, on the present data.
  template <class Repeat>
  void note_first_walk(Walk walk, Repeat repeat) {
    ++calls_;
    if (has_copy_ && !is_rewritten()) {
      ++checks_;
      calls_at_last_check_ = calls_;
      replayed_ = walk.counted.work;
      if (walk.counted.reads.have_changed && !is_same_work(replayed_, last_->counted.work))
        compare(repeat(), walk.counted);
    }
    last_ = std::move(walk);
  }

  /// A long call may rewrite its own data, and there may be no other call to copy it for. So its
  /// first walk is repeated as it ages. `repeat` returns nothing if it can't do so now.
  template <class Repeat>
  void note_running_call(double seconds_since_first_walk, Repeat repeat) {
    if (!last_ || is_rewritten() || seconds_since_first_walk < age_of_next_repeat_) return;
    const std::optional<Counted> late = repeat(*last_);
    if (!late) return;
    age_of_next_repeat_ = 2 * seconds_since_first_walk;
    compare(*late, last_->counted);
  }

  [[nodiscard]] bool can_trust(const Counted& walk) const {
    constexpr double largest_late_share = 0.1;
    return !is_rewritten() || walk.reads.late_share() <= largest_late_share;
  }

 private:
  /// A walk may happen to meet the right data, so one check is not enough. Among calls that take
  /// the same time, a walk that is unlike the last replay is checked at once.
  [[nodiscard]] bool is_check_due(bool calls_differ) const {
    constexpr std::size_t most_early_checks = 8;
    constexpr double tolerance = 0.05;
    if (calls_ >= 3 * calls_at_last_check_) return true;
    const WorkDone& work = last_->counted.work;
    return !calls_differ && checks_ < most_early_checks &&
           gap_between(work, replayed_, 2 * std::hypot(work.spread, replayed_.spread)) > tolerance;
  }

  /// Walks that end early tell as much as whole ones, if they end at the same place.
  void compare(const Counted& late, const Counted& early) {
    if (late.outcome != early.outcome || late.lost_at != early.lost_at) return;
    const double gap =
        gap_between(late.work, early.work, 2 * (late.work.guesses + early.work.guesses));
    largest_gap_ = std::max(largest_gap_, gap);
  }

  /// Beyond the `noise`, and as a share of the second.
  static double gap_between(const WorkDone& a, const WorkDone& b, double noise) {
    return ratio_or_zero(std::max(std::abs(a.instructions - b.instructions) - noise, 0.0),
                         b.instructions);
  }

  std::optional<Walk> last_;
  bool has_copy_ = false;  // for the next call
  WorkDone replayed_;
  std::size_t calls_ = 0;  // that were walked
  std::size_t checks_ = 0;
  std::size_t calls_at_last_check_ = 0;
  double age_of_next_repeat_ = 0.02;
  double largest_gap_ = 0;  // between a count on late data and one on early data
};

}  // namespace akin::detail::sampler
