// Finds out whether the data that decides a kernel's work is rewritten before a walk reads it.
//
// A walk comes some time after the start of its call. So now and then the kernel's own thread
// copies, at the start of a call, the blocks that the last walk read. A replay then tries the same
// turns as that walk, but reads the copy. If the present data gives another count, the data is
// rewritten, and from then on a walk counts only if it has read nothing but a copy.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <akin/backends/sampler/rate/counting.hpp>

namespace akin::detail::sampler {

class RewriteCheck {
 public:
  /// The first walk of a call.
  struct Walk {
    CallState start;
    LongWalk::Options options;
    Counted counted;
  };

  [[nodiscard]] bool is_rewritten() const { return largest_gap_ > tolerable_gap; }

  /// The share by which late data has changed the counts, for as long as they are still used.
  [[nodiscard]] double doubt() const { return is_rewritten() ? 0 : largest_gap_; }

  [[nodiscard]] bool can_trust(const Counted& walk) const {
    return !is_rewritten() || walk.reads.late_share() <= 0;
  }

  /// Returns the blocks that the next call is to copy, if any.
  std::vector<Address> plan_next_call(bool may_walk, bool calls_differ) {
    has_copy_ = may_walk && last_ && (is_rewritten() || is_check_due(calls_differ));
    return has_copy_ ? last_->counted.reads.blocks : std::vector<Address>{};
  }

  /// The options of the last walk, if the next one is to replay it. On rewritten data, the same
  /// turns are tried until the copy has held them all.
  [[nodiscard]] std::optional<LongWalk::Options> options_to_replay() const {
    if (!has_copy_ || (is_rewritten() && can_trust(last_->counted))) return std::nullopt;
    return last_->options;
  }

  /// `repeat(walk, data)` runs a walk once more, on a copy or else on the present data.
  template <class Repeat>
  void note_first_walk(Walk walk, const DataCopy& copy, Repeat repeat) {
    ++calls_;
    walks_disagree_ = walks_disagree_ || (last_ && disagree(walk.counted, last_->counted));
    if (has_copy_ && !is_rewritten()) {
      ++checks_;
      calls_at_last_check_ = calls_;
      const Reads& reads = walk.counted.reads;
      const bool has_other_count =
          reads.have_changed &&
          gap_between(walk.counted.work, last_->counted.work, 0) > negligible_gap;
      if (has_other_count) compare(repeat(walk, nullptr), walk.counted);
      // The present data may be as the call found it by chance, so the last walk is checked too.
      // If it was of another tile, the copy may have caught that as it waits for its next call.
      was_other_data_ = reads.late_share() > 0.1;
      if (has_other_count || was_other_data_) compare(last_->counted, repeat(*last_, &copy));
    }
    last_ = std::make_unique<Walk>(std::move(walk));
  }

  /// A check finds rewriting only if one walk meets the old data and the other the new. So there
  /// are more checks where that is down to chance, and more still while calls seem to differ in
  /// work.
  [[nodiscard]] bool is_undecided() const {
    if (is_rewritten()) return false;
    return (was_other_data_ && checks_ < 8) || (walks_disagree_ && checks_ < 24);
  }

  /// A long call may rewrite its own data, and there may be no other call to copy it for. So its
  /// first walk is repeated whenever the call's age has doubled.
  [[nodiscard]] bool wants_look_at_age(double seconds) const {
    return last_ && !is_rewritten() && seconds >= age_of_next_look_;
  }

  [[nodiscard]] const Walk& first_walk() const { return *last_; }

  void note_look_at_age(double seconds, const Counted& late) {
    age_of_next_look_ = 2 * seconds;
    compare(late, last_->counted);
  }

 private:
  static constexpr double negligible_gap = 0.03;
  static constexpr double tolerable_gap = 0.15;

  [[nodiscard]] bool is_check_due(bool calls_differ) const {
    if (calls_ >= 3 * calls_at_last_check_) return true;
    // One replay after another would never try other turns of the same data.
    const bool was_replay = calls_ == calls_at_last_check_ && !was_other_data_;
    return !calls_differ && !was_replay && is_undecided();
  }

  static bool disagree(const Counted& a, const Counted& b) {
    const double noise = 2 * std::hypot(a.work.spread, b.work.spread);
    return a.outcome == Counted::Outcome::counted && b.outcome == a.outcome &&
           gap_between(a.work, b.work, noise) > tolerable_gap;
  }

  /// Walks that end early tell as much as whole ones, if they get far and end at the same place.
  void compare(const Counted& late, const Counted& early) {
    if (late.outcome != early.outcome || late.lost_at != early.lost_at) return;
    constexpr double far = 10'000;
    constexpr double absurd_factor = 64;  // as from freed memory; other guards catch such walks
    const auto [less, more] = std::minmax(late.work.instructions, early.work.instructions);
    if (more > absurd_factor * less || (late.outcome != Counted::Outcome::counted && more < far))
      return;
    largest_gap_ = std::max(largest_gap_, gap_beyond_guesses(late.work, early.work));
  }

  std::unique_ptr<Walk> last_;  // on the heap, as most kernels never have one
  bool has_copy_ = false;       // for the next call
  bool walks_disagree_ = false;
  std::size_t calls_ = 0;  // that were walked
  std::size_t checks_ = 0;
  std::size_t calls_at_last_check_ = 0;
  bool was_other_data_ = false;  // in the last check
  double age_of_next_look_ = 0.02;
  double largest_gap_ = 0;  // between a count on late data and one on early data
};

}  // namespace akin::detail::sampler
