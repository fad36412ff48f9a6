// Finds out whether the data that decides a kernel's work is rewritten before a walk reads it.
//
// Most walks are late: they come some time after the start of their call. So now and then a call is
// held at its start and walked there, and that walk is repeated later with the same iterations. The
// relative difference between the two counts is called the gap. A large gap means that the data is
// rewritten, and from then on only the walks of held calls count.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/work_counter.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// The findings that all threads of a kernel share, since what one finds holds for the others too.
struct RewriteFindings {
  std::size_t comparisons = 0;
  double largest_gap = 0;  // between counts on late and on early data
};

class RewriteCheck {
 public:
  /// The first walk of a call.
  struct Walk {
    CallState start;
    LongWalk::Options options;
    WalkResult counted;
    double call_age = 0;  // the elapsed seconds from the call's start to the walk's end
  };

  explicit RewriteCheck(RewriteFindings& findings) : findings_{&findings} {}

  [[nodiscard]] bool is_rewritten() const { return findings_->largest_gap > tolerable_gap; }

  [[nodiscard]] bool can_trust(const WalkResult& walk) const {
    return walk.was_held || !is_rewritten();
  }

  /// Returns the relative error that late data may have caused. It is zero once the data is known
  /// to be rewritten, since late counts are then no longer used.
  [[nodiscard]] double doubt() const {
    if (is_rewritten()) return 0;
    return std::max(findings_->largest_gap, is_in_question() ? disagreement_ : 0);
  }

  /// Whether there are late counts, but no comparison yet that shows them to be right.
  [[nodiscard]] bool lacks_check() const {
    return has_late_count_ && findings_->comparisons == 0 && !is_rewritten();
  }
  [[nodiscard]] bool is_undecided() const { return lacks_check() || is_in_question(); }

  /// Whether to hold a call. That is due again whenever the number of walked calls has tripled.
  [[nodiscard]] bool is_check_due() const {
    return is_undecided() || calls_ >= 3 * calls_at_last_hold_;
  }

  void note_first_walk(const Walk& walk) {
    ++calls_;
    if (!walk.counted.was_held && walk.counted.outcome == WalkResult::Outcome::counted)
      has_late_count_ = true;
    if (last_) note_disagreement(walk.counted, last_->counted);
    if (last_held_) note_disagreement(walk.counted, *last_held_);
    if (walk.counted.was_held && can_reveal_rewriting(walk.counted)) note_held_walk(walk);
    last_ = own::make_box(walk);
  }

  /// Calls `repeat(walk)` and compares the results, if a call was held since the last round. The
  /// repeat thus comes as late as other walks do.
  template <class Repeat>
  void finish_check(Repeat repeat) {
    if (std::exchange(is_repeat_due_, false) && compare(repeat(*last_), last_->counted))
      ++findings_->comparisons;
  }

  /// Whether to recheck a running call, `seconds` of CPU time after its first walk. A long call may
  /// rewrite its own data, and there may be no other call to hold. So its first walk is repeated
  /// whenever that time has doubled.
  [[nodiscard]] bool wants_recheck_after(double seconds) const {
    return last_ && !is_rewritten() && seconds >= seconds_to_next_recheck_;
  }

  [[nodiscard]] const Walk& first_walk() const { return *last_; }

  /// Notes the result of a recheck. If the first walk came late in the call, most of the data may
  /// have been rewritten before it, so a recheck that agrees with it doesn't count as a comparison.
  void note_recheck(double seconds, double call_age, const WalkResult& late) {
    seconds_to_next_recheck_ = 2 * seconds;
    if (compare(late, last_->counted) && call_age >= 2 * last_->call_age) ++findings_->comparisons;
  }

  /// Notes a gap: the share by which late data has changed the count of the same iterations.
  void note_gap(double gap) { findings_->largest_gap = std::max(findings_->largest_gap, gap); }

 private:
  static constexpr double negligible_gap = 0.03;
  static constexpr double tolerable_gap = 0.15;

  /// Whether walks disagree, although the walks of held calls have not shown that the calls differ.
  /// If each call works on another tile of data, a repeat may find its tile unchanged by chance, so
  /// it takes many comparisons to decide.
  [[nodiscard]] bool is_in_question() const {
    constexpr std::size_t many = 12;
    return !is_rewritten() && findings_->comparisons < many &&
           disagreement_ > std::max(tolerable_gap, 2 * disagreement_of_held_);
  }

  void note_disagreement(const WalkResult& a, const WalkResult& b) {
    double& largest = a.was_held && b.was_held ? disagreement_of_held_ : disagreement_;
    largest = std::max(largest, gap_beyond_noise(a, b));
  }

  void note_held_walk(const Walk& walk) {
    calls_at_last_hold_ = calls_;
    last_held_ = walk.counted;
    const bool is_like_late_walk =
        last_ && !last_->counted.was_held && are_counted(walk.counted, last_->counted) &&
        gap_between(last_->counted.work, walk.counted.work, 0) < negligible_gap;
    if (is_like_late_walk) ++findings_->comparisons;
    is_repeat_due_ = !is_like_late_walk && !is_rewritten();
  }

  static bool are_counted(const WalkResult& a, const WalkResult& b) {
    return a.outcome == WalkResult::Outcome::counted && b.outcome == a.outcome;
  }

  static double gap_beyond_noise(const WalkResult& a, const WalkResult& b) {
    if (!are_counted(a, b)) return 0;
    const double noise = 2 * std::hypot(a.work.spread, b.work.spread);
    return std::min(gap_between(a.work, b.work, noise), gap_between(b.work, a.work, noise));
  }

  /// Whether a walk can reveal rewriting. Unfinished walks can too, if they get far and end at the
  /// same place.
  static bool can_reveal_rewriting(const WalkResult& walk) {
    constexpr double far = 10'000;
    return walk.outcome == WalkResult::Outcome::counted || walk.work.instructions >= far;
  }

  /// Notes the gap between two walks, and returns whether they have checked a whole call.
  bool compare(const WalkResult& late, const WalkResult& early) {
    const bool is_whole = early.outcome == WalkResult::Outcome::counted;
    // If late data only makes walks get lost, it falsifies no count.
    if (is_whole && late.outcome == WalkResult::Outcome::lost) return true;
    // The repeat had enough steps for several times the work, so the work has grown.
    if (is_whole && late.outcome == WalkResult::Outcome::out_of_steps) note_gap(1);
    if (late.outcome != early.outcome || late.lost_at != early.lost_at) return false;
    // Such a factor comes from freed memory, and other checks reject those walks.
    constexpr double absurd_factor = 64;
    const auto [less, more] = std::minmax(late.work.instructions, early.work.instructions);
    if (more > absurd_factor * less || !(can_reveal_rewriting(late) || can_reveal_rewriting(early)))
      return false;
    note_gap(gap_beyond_guesses(late.work, early.work));
    return is_whole;
  }

  RewriteFindings* findings_;
  own::Box<Walk> last_;  // on the heap, since most kernels never have one
  std::optional<WalkResult> last_held_;
  bool is_repeat_due_ = false;
  std::size_t calls_ = 0;  // the number of calls that were walked
  std::size_t calls_at_last_hold_ = 0;
  bool has_late_count_ = false;  // whether a call that was not held has been counted
  double disagreement_ = 0;      // the largest gap between the walks of two calls
  double disagreement_of_held_ = 0;
  double seconds_to_next_recheck_ = 0.02;
};

}  // namespace akin::detail::sampler
