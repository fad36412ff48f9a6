// Finds out whether pairs of samples are counted on data that was rewritten since they were taken.
// This serves kernels whose calls are too long for RewriteCheck, or can't be walked from their
// start.
//
// A thread's newest sample is younger than a period. If its loop goes on for two periods, an early
// walk that starts there at once finds most of the loop's data as the kernel will. A late walk
// tries the same turns, and finds the data as pairs do.
//
// By then the host may have restored the data for another run of the loop, which hides the
// rewriting. So a second early walk starts behind the thread. It finds its data already rewritten,
// and so its repeat differs if the host has restored that.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/meter_tools.hpp>
#include <akin/detail/sampler/stream.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class PairCheck {
 public:
  [[nodiscard]] bool has_begun() const { return early_ != nullptr; }

  /// The chance that data is rewritten though no comparison has shown it.
  [[nodiscard]] double chance_of_miss() const {
    constexpr double chance_of_one_miss = 0.7;
    return std::pow(chance_of_one_miss, comparisons_);
  }

  /// The share by which late data has changed the work in a pair's loop.
  [[nodiscard]] double largest_gap() const { return largest_gap_; }

  /// The share by which pairs may be off. It is three times the gap, as most of the turns that were
  /// tried may have been rewritten before the early walk, or only after the late one.
  [[nodiscard]] double doubt() const { return 3 * largest_gap_; }

  /// `second` is the sample that is being drained, and `seconds` the kernel's time so far. Returns
  /// whether there are new early walks.
  bool walk_early(pid_t reader, MeterTools& tools, const Stream& stream, const Sample& first,
                  const Sample& second, double seconds) {
    constexpr double allowance = 0.015;  // in the kernel's first second
    if ((early_ && !early_->may_give_way) || walks_.spent > allowance * std::sqrt(seconds))
      return false;
    if (!stream.is_still_in_its_call() || !stream.is_newest_sample()) return false;
    if (!walk_ahead(reader, tools, stream, first, second, seconds)) return false;
    Walk behind = early_->ahead;
    behind.start = stream.recent.oldest();
    if (const std::optional<WorkDone> work = run(reader, tools, behind)) {
      behind.work = *work;
      early_->behind = behind;
    }
    return true;
  }

  /// The early walks are repeated in the next few rounds that have samples of the kernel, as each
  /// may meet the program in another phase. A new kernel gets more such rounds, as each holds much
  /// of its time. A long call uses up its data bit by bit, so the repeats then go on at growing
  /// steps, until the loop is over and new early walks take over.
  void walk_late(pid_t reader, MeterTools& tools, double seconds) {
    constexpr double growth = 1.4;
    constexpr unsigned few_rounds = 3;
    constexpr unsigned many_comparisons = 8;
    if (seconds <= std::exchange(seconds_at_last_round_, seconds)) return;
    largest_gap_ = std::max(largest_gap_, unconfirmed_gap_);
    if (!early_) return;
    const bool is_new = comparisons_ < many_comparisons;
    if (early_->rounds++ >= (is_new ? many_comparisons : few_rounds)) {
      if (seconds < growth * early_->seconds) return;
      early_->seconds = seconds;
      early_->may_give_way = seconds >= early_->end_of_loop;
    }
    const std::optional<double> gap_ahead = gap_of_repeat(reader, tools, early_->ahead);
    const std::optional<double> gap_behind =
        early_->behind ? gap_of_repeat(reader, tools, *early_->behind) : gap_ahead;
    unconfirmed_gap_ = std::max(gap_ahead.value_or(0), gap_behind.value_or(0));
    // A short kernel may never run on to confirm a gap. If many comparisons have passed, it is
    // likelier that the kernel has ended and its data is freed.
    if (is_new) largest_gap_ = std::max(largest_gap_, unconfirmed_gap_);
    if (gap_ahead && gap_behind) ++comparisons_;
  }

 private:
  /// From a sample to the end of a loop.
  struct Walk {
    Sample start;
    Address loop;
    std::uint64_t seed;
    std::uint64_t most_steps;
    WorkDone work = {};  // the first time
  };

  struct EarlyWalks {
    Walk ahead;
    double seconds;      // of the kernel, when they were made or last repeated at a growing step
    double end_of_loop;  // in the kernel's seconds
    std::optional<Walk> behind = {};
    unsigned rounds = 0;        // that had samples of the kernel
    bool may_give_way = false;  // to new early walks
  };

  /// Returns whether the walk came before the thread, and so has replaced the early walks.
  bool walk_ahead(pid_t reader, MeterTools& tools, const Stream& stream, const Sample& first,
                  const Sample& second, double seconds) {
    constexpr std::uint64_t most_steps_for_pair = 400'000;
    constexpr std::uint64_t steps_for_survey = 40'000;
    const Counted pair = tools.budget.spend(walks_, most_steps_for_pair, [&] {
      return tools.counter.count_between(reader, first, second, most_steps_for_pair);
    });
    if (pair.outcome != Counted::Outcome::counted) return false;
    Walk ahead{second, pair.loop, tools.new_seed(), pair.steps + steps_for_survey};
    const std::optional<WorkDone> work = run(reader, tools, ahead);
    if (!work || !stream.is_still_in_its_call()) return false;
    const double periods_left = work->instructions / pair.work.instructions;
    // The thread has run on during the walk, and far if the sampler's thread was preempted.
    if (periods_left < 2 * static_cast<double>(stream.ring.unread_samples())) return false;
    ahead.work = *work;
    seconds_at_last_round_ = seconds;
    // A loop that uses up its own data shows that at once, if it is walked on its own stores.
    largest_gap_ = std::max(largest_gap_,
                            gap_of_repeat(reader, tools, ahead, /*keeps_stores=*/true).value_or(0));
    early_ = own::make_box(
        EarlyWalks{ahead, seconds, seconds + periods_left * stream.pace.period.count()});
    return true;
  }

  std::optional<double> gap_of_repeat(pid_t reader, MeterTools& tools, const Walk& walk,
                                      bool keeps_stores = false) {
    const std::optional<WorkDone> work = run(reader, tools, walk, keeps_stores);
    return work ? std::optional{gap_beyond_guesses(*work, walk.work)} : std::nullopt;
  }

  std::optional<WorkDone> run(pid_t reader, MeterTools& tools, const Walk& walk,
                              bool keeps_stores = false) {
    ThreadSnapshot start = snapshot_of(walk.start);
    start.keeps_stores = keeps_stores;
    const Counted counted = tools.budget.spend(walks_, walk.most_steps, [&] {
      return tools.counter.count_rest_of_loop(reader, start, walk.loop, walk.seed, walk.most_steps);
    });
    if (counted.outcome != Counted::Outcome::counted) return std::nullopt;
    return counted.work;
  }

  own::Box<EarlyWalks> early_;  // on the heap, as most kernels never have them
  Attempts walks_;
  double seconds_at_last_round_ = 0;
  unsigned comparisons_ = 0;
  double largest_gap_ = 0;
  double unconfirmed_gap_ = 0;  // until the kernel runs on, as its data may have been freed
};

}  // namespace akin::detail::sampler
