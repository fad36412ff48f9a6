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

  [[nodiscard]] bool is_rewritten() const { return is_rewritten_; }

  /// The blocks that the next call is to copy, if any.
  [[nodiscard]] std::vector<Address> blocks_to_copy() const {
    return wants_copy() ? last_->counted.reads.blocks : std::vector<Address>{};
  }

  /// Those of the walk that the next one is to replay, if any. A replay that has counted needs no
  /// other, so the next walk tries new turns.
  [[nodiscard]] std::optional<LongWalk::Options> options_to_replay() const {
    if (!wants_copy() || (is_rewritten_ && can_trust(last_->counted))) return std::nullopt;
    return last_->options;
  }

  /// `repeat()` walks the same call once more, on the present data.
  template <class Repeat>
  void note_first_walk(Walk walk, Repeat repeat) {
    const bool is_check = wants_copy() && !is_rewritten_;
    ++calls_;
    if (is_check) {
      ++checks_;
      calls_at_last_check_ = calls_;
      replayed_ = walk.counted.work;
      if (walk.counted.reads.have_changed && !is_same_work(replayed_, last_->counted.work))
        is_rewritten_ = contradicts(repeat(), walk.counted);
    }
    last_ = std::move(walk);
  }

  /// A long call may rewrite its own data, and there may be no other call to copy it for. So its
  /// first walk is repeated as it ages. `repeat` returns nothing if it can't do so now.
  template <class Repeat>
  void note_running_call(double seconds_since_first_walk, Repeat repeat) {
    if (!last_ || is_rewritten_ || seconds_since_first_walk < age_of_next_repeat_) return;
    const std::optional<Counted> late = repeat(*last_);
    if (!late) return;
    age_of_next_repeat_ = 3 * seconds_since_first_walk;
    is_rewritten_ = contradicts(*late, last_->counted);
  }

  [[nodiscard]] bool can_trust(const Counted& walk) const {
    constexpr double largest_late_share = 0.1;
    return !is_rewritten_ || walk.reads.late_share() <= largest_late_share;
  }

 private:
  /// A walk may happen to meet the right data, so one check is not enough. Walks that are unlike
  /// the last replay are checked first.
  [[nodiscard]] bool wants_copy() const {
    constexpr std::size_t most_early_checks = 8;
    if (!last_) return false;
    if (is_rewritten_ || calls_ >= 3 * calls_at_last_check_) return true;
    const WorkDone& work = last_->counted.work;
    return checks_ < most_early_checks &&
           are_apart(work, replayed_, 2 * std::hypot(work.spread, replayed_.spread));
  }

  static bool are_apart(const WorkDone& a, const WorkDone& b, double noise) {
    constexpr double tolerance = 0.05;
    return std::abs(a.instructions - b.instructions) > tolerance * b.instructions + noise;
  }

  /// Walks that end early tell as much as whole ones, if they end at the same place.
  static bool contradicts(const Counted& late, const Counted& early) {
    return late.outcome == early.outcome && late.lost_at == early.lost_at &&
           are_apart(late.work, early.work, 2 * (late.work.guesses + early.work.guesses));
  }

  std::optional<Walk> last_;
  WorkDone replayed_;
  std::size_t calls_ = 0;  // that were walked
  std::size_t checks_ = 0;
  std::size_t calls_at_last_check_ = 0;
  double age_of_next_repeat_ = 0.02;
  bool is_rewritten_ = false;
};

}  // namespace akin::detail::sampler
