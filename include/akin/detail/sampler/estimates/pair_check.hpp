// Finds out whether pairs of samples are counted on data that was rewritten after the samples were
// taken. This serves kernels whose calls are too long for `RewriteCheck`, or can't be walked from
// their start.
//
// A thread's newest sample is less than a period old. If its loop goes on for two more periods, an
// early walk that starts there at once sees most of the loop's data as the kernel will. A late walk
// repeats the same iterations, and sees the data as pairs do. The relative difference between their
// counts is called the gap.
//
// By the time of the late walk, the program may have restored the data for another run of the loop,
// which hides the rewriting. So a second early walk starts behind the thread. It sees data that is
// already rewritten, and so its repeat differs if the program has restored that data.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/meter_tools.hpp>
#include <akin/detail/sampler/sampled_thread.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class PairCheck {
 public:
  [[nodiscard]] bool has_begun() const { return early_ != nullptr; }

  /// Returns the probability that data is being rewritten although no comparison has shown it.
  [[nodiscard]] double chance_of_miss() const {
    constexpr double chance_of_one_miss = 0.7;
    return std::pow(chance_of_one_miss, comparisons_);
  }

  /// Returns the largest share by which late data has changed the work in a pair's loop.
  [[nodiscard]] double largest_gap() const { return largest_gap_; }

  /// Returns the relative error that pairs may have. It is three times the gap, since most of the
  /// tried iterations may have been rewritten before the early walk, or only after the late one.
  [[nodiscard]] double doubt() const { return 3 * largest_gap_; }

  /// Makes new early walks if they are due and possible, and returns whether it did. `second` is
  /// the sample that is being drained, and `seconds` is the kernel's time so far.
  bool walk_early(pid_t reader, MeterTools& tools, const SampledThread& thread, const Sample& first,
                  const Sample& second, double seconds) {
    constexpr double allowance = 0.015;  // seconds of walking, in the kernel's first second
    if ((early_ && !early_->may_be_replaced) || walks_.spent > allowance * std::sqrt(seconds))
      return false;
    if (!thread.is_still_in_its_call() || !thread.is_newest_sample()) return false;
    if (!walk_ahead(reader, tools, thread, first, second, seconds)) return false;
    Walk behind = early_->ahead;
    behind.start = thread.recent.oldest();
    if (const std::optional<WorkDone> work = run(reader, tools, behind)) {
      behind.work = *work;
      early_->behind = behind;
    }
    return true;
  }

  /// Repeats the early walks in the next few rounds that have samples of the kernel, since each
  /// round may meet the program in another phase. A kernel with few comparisons so far gets more
  /// such rounds, since each is a large part of its time. A long call rewrites its data gradually,
  /// so the repeats then go on at growing intervals, until the loop is over and new early walks
  /// replace these.
  void walk_late(pid_t reader, MeterTools& tools, double seconds) {
    constexpr double growth = 1.4;
    constexpr unsigned usual_rounds = 3;
    constexpr unsigned rounds_at_first = 8;
    constexpr unsigned enough_comparisons = 8;
    if (seconds <= std::exchange(seconds_at_last_round_, seconds)) return;
    largest_gap_ = std::max(largest_gap_, unconfirmed_gap_);
    if (!early_) return;
    const bool has_few_comparisons = comparisons_ < enough_comparisons;
    const unsigned consecutive_rounds = has_few_comparisons ? rounds_at_first : usual_rounds;
    if (early_->rounds++ >= consecutive_rounds) {
      if (seconds < growth * early_->seconds) return;
      early_->seconds = seconds;
      early_->may_be_replaced = seconds >= early_->end_of_loop;
    }
    const std::optional<double> gap_ahead = gap_of_repeat(reader, tools, early_->ahead);
    const std::optional<double> gap_behind =
        early_->behind ? gap_of_repeat(reader, tools, *early_->behind) : gap_ahead;
    unconfirmed_gap_ = std::max(gap_ahead.value_or(0), gap_behind.value_or(0));
    // A short kernel may never run on to confirm a gap, so its gap counts at once. After many
    // comparisons have passed, a gap more likely means that the kernel has ended and its data is
    // freed.
    if (has_few_comparisons) largest_gap_ = std::max(largest_gap_, unconfirmed_gap_);
    if (gap_ahead && gap_behind) ++comparisons_;
  }

 private:
  /// A walk from a sample to the end of a loop.
  struct Walk {
    Sample start;
    Address loop;
    std::uint64_t seed;
    std::uint64_t most_steps;
    WorkDone work = {};  // what its first run counted
  };

  struct EarlyWalks {
    Walk ahead;
    /// The kernel's time when the walks were made, or were last repeated after a growing interval.
    double seconds;
    double end_of_loop;  // the kernel's time at which the loop should end
    std::optional<Walk> behind = {};
    unsigned rounds = 0;           // the rounds since then that had samples of the kernel
    bool may_be_replaced = false;  // whether new early walks may replace these
  };

  /// Walks from the newest sample to the end of its loop. Returns whether the walk stayed ahead of
  /// the thread, in which case it replaces the early walks.
  bool walk_ahead(pid_t reader, MeterTools& tools, const SampledThread& thread, const Sample& first,
                  const Sample& second, double seconds) {
    constexpr std::uint64_t most_steps_for_pair = 400'000;
    constexpr std::uint64_t steps_for_survey = 40'000;
    const WalkResult pair = tools.budget.spend(walks_, most_steps_for_pair, [&] {
      return tools.counter.count_between(reader, first, second, most_steps_for_pair);
    });
    if (pair.outcome != WalkResult::Outcome::counted) return false;
    Walk ahead{second, pair.loop, tools.new_seed(), pair.steps + steps_for_survey};
    const std::optional<WorkDone> work = run(reader, tools, ahead);
    if (!work || !thread.is_still_in_its_call()) return false;
    const double periods_left =
        thread.periods_in_pair * work->instructions / pair.work.instructions;
    // The thread has run on during the walk, and far if the engine's thread was preempted.
    if (periods_left < 2 * static_cast<double>(thread.unread_samples())) return false;
    ahead.work = *work;
    seconds_at_last_round_ = seconds;
    // A loop that rewrites its own data shows that at once when the walk is repeated on its own
    // stores.
    largest_gap_ = std::max(largest_gap_,
                            gap_of_repeat(reader, tools, ahead, /*keeps_stores=*/true).value_or(0));
    early_ = own::make_box(
        EarlyWalks{ahead, seconds, seconds + periods_left * thread.pace.period.count()});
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
    const WalkResult counted = tools.budget.spend(walks_, walk.most_steps, [&] {
      return tools.counter.count_rest_of_loop(reader, start, walk.loop, walk.seed, walk.most_steps);
    });
    if (counted.outcome != WalkResult::Outcome::counted) return std::nullopt;
    return counted.work;
  }

  own::Box<EarlyWalks> early_;  // on the heap, since most kernels never have any
  Attempts walks_;
  double seconds_at_last_round_ = 0;
  unsigned comparisons_ = 0;
  double largest_gap_ = 0;
  /// A gap counts only once the kernel runs on, since its data may have been freed.
  double unconfirmed_gap_ = 0;
};

}  // namespace akin::detail::sampler
