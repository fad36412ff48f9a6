// Finds out whether the data that decides a kernel's work is rewritten before a walk reads it.
//
// Most walks come some time after the start of their call. So now and then a call is held at its
// start and walked there, and that walk is repeated later with the same turns. If the later data
// gives another count, the data is rewritten, and from then on only the walks of held calls count.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/counting.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// What one of a kernel's threads has found out holds for the others too.
struct RewriteFindings {
  std::size_t comparisons = 0;
  double largest_gap = 0;  // between a count on late data and one on early data
};

class RewriteCheck {
 public:
  /// The first walk of a call.
  struct Walk {
    CallState start;
    LongWalk::Options options;
    Counted counted;
    double call_age = 0;  // in elapsed seconds, when the walk ended
  };

  explicit RewriteCheck(RewriteFindings& findings) : findings_{&findings} {}

  [[nodiscard]] bool is_rewritten() const { return findings_->largest_gap > tolerable_gap; }

  [[nodiscard]] bool can_trust(const Counted& walk) const {
    return walk.was_held || !is_rewritten();
  }

  /// The share by which late data may have changed the counts, for as long as they are still used.
  [[nodiscard]] double doubt() const {
    if (is_rewritten()) return 0;
    return std::max(findings_->largest_gap, is_in_question() ? disagreement_ : 0);
  }

  [[nodiscard]] bool lacks_check() const {
    return has_late_count_ && findings_->comparisons == 0 && !is_rewritten();
  }
  [[nodiscard]] bool is_undecided() const { return lacks_check() || is_in_question(); }

  [[nodiscard]] bool is_check_due() const {
    return is_undecided() || calls_ >= 3 * calls_at_last_hold_;
  }

  void note_first_walk(const Walk& walk) {
    ++calls_;
    if (!walk.counted.was_held && walk.counted.outcome == Counted::Outcome::counted)
      has_late_count_ = true;
    if (last_) note_disagreement(walk.counted, last_->counted);
    if (last_held_) note_disagreement(walk.counted, *last_held_);
    if (walk.counted.was_held && tells_of_data(walk.counted)) note_held_walk(walk);
    last_ = own::make_box(walk);
  }

  /// Calls `repeat(walk)` if a call was held since the last round, and so as late as other walks
  /// come.
  template <class Repeat>
  void finish_check(Repeat repeat) {
    if (std::exchange(is_repeat_due_, false) && compare(repeat(*last_), last_->counted))
      ++findings_->comparisons;
  }

  /// A long call may rewrite its own data, and there may be no other call to hold. So its first
  /// walk is repeated whenever the CPU time since that walk has doubled. This is called a look.
  [[nodiscard]] bool wants_look_after(double seconds) const {
    return last_ && !is_rewritten() && seconds >= seconds_to_next_look_;
  }

  [[nodiscard]] const Walk& first_walk() const { return *last_; }

  /// If the first walk came late in the call, most of the data may have been rewritten before it,
  /// and then a look that agrees with it shows nothing.
  void note_look(double seconds, double call_age, const Counted& late) {
    seconds_to_next_look_ = 2 * seconds;
    if (compare(late, last_->counted) && call_age >= 2 * last_->call_age) ++findings_->comparisons;
  }

  /// `gap` is the share by which late data has changed the count of the same turns.
  void note_gap(double gap) { findings_->largest_gap = std::max(findings_->largest_gap, gap); }

 private:
  static constexpr double negligible_gap = 0.03;
  static constexpr double tolerable_gap = 0.15;

  /// Whether walks disagree, though those of held calls have not shown that the calls differ.
  /// Where each call has another tile of data, a repeat may find its tile unchanged by chance, so
  /// it takes many to settle that.
  [[nodiscard]] bool is_in_question() const {
    constexpr std::size_t many = 12;
    return !is_rewritten() && findings_->comparisons < many &&
           disagreement_ > std::max(tolerable_gap, 2 * disagreement_of_held_);
  }

  void note_disagreement(const Counted& a, const Counted& b) {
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

  static bool are_counted(const Counted& a, const Counted& b) {
    return a.outcome == Counted::Outcome::counted && b.outcome == a.outcome;
  }

  static double gap_beyond_noise(const Counted& a, const Counted& b) {
    if (!are_counted(a, b)) return 0;
    const double noise = 2 * std::hypot(a.work.spread, b.work.spread);
    return std::min(gap_between(a.work, b.work, noise), gap_between(b.work, a.work, noise));
  }

  /// Walks that end early can show rewriting too, if they get far and end at the same place.
  static bool tells_of_data(const Counted& walk) {
    constexpr double far = 10'000;
    return walk.outcome == Counted::Outcome::counted || walk.work.instructions >= far;
  }

  /// Notes the gap between the walks, and returns whether they have checked a whole call.
  bool compare(const Counted& late, const Counted& early) {
    const bool is_whole = early.outcome == Counted::Outcome::counted;
    // If late data only makes walks lose their way, it spoils no count.
    if (is_whole && late.outcome == Counted::Outcome::lost) return true;
    // The repeat had steps for several times the work.
    if (is_whole && late.outcome == Counted::Outcome::out_of_steps) note_gap(1);
    if (late.outcome != early.outcome || late.lost_at != early.lost_at) return false;
    constexpr double absurd_factor = 64;  // as from freed memory; other guards catch such walks
    const auto [less, more] = std::minmax(late.work.instructions, early.work.instructions);
    if (more > absurd_factor * less || !(tells_of_data(late) || tells_of_data(early))) return false;
    note_gap(gap_beyond_guesses(late.work, early.work));
    return is_whole;
  }

  RewriteFindings* findings_;
  own::Box<Walk> last_;  // on the heap, as most kernels never have one
  std::optional<Counted> last_held_;
  bool is_repeat_due_ = false;
  std::size_t calls_ = 0;  // that were walked
  std::size_t calls_at_last_hold_ = 0;
  bool has_late_count_ = false;  // of a call that was not held
  double disagreement_ = 0;      // the largest between the walks of two calls
  double disagreement_of_held_ = 0;
  double seconds_to_next_look_ = 0.02;
};

}  // namespace akin::detail::sampler
