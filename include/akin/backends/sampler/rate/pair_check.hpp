// Finds out whether pairs of samples are counted on data that was rewritten since they were taken.
// This serves kernels whose calls are too long for RewriteCheck, or can't be walked from their
// start.
//
// A thread's newest sample is younger than a period. If its loop goes on for two periods, an early
// walk that starts there at once finds most of the loop's data as the kernel will. A late walk
// tries the same turns, and finds the data as pairs do.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <utility>

#include <akin/backends/sampler/rate/meter_tools.hpp>
#include <akin/backends/sampler/stream.hpp>
#include <akin/collect/own_heap.hpp>

namespace akin::detail::sampler {

class PairCheck {
 public:
  /// The chance that data is rewritten though no comparison has shown it.
  [[nodiscard]] double chance_of_miss() const {
    constexpr double chance_of_one_miss = 0.7;
    return std::pow(chance_of_one_miss, comparisons_);
  }

  /// The share by which late data has changed the work in a pair's loop.
  [[nodiscard]] double largest_gap() const { return largest_gap_; }

  /// The share by which pairs may be off. It is twice the gap, as half of the data may have been
  /// rewritten before the early walk, or only after the late one.
  [[nodiscard]] double doubt() const { return 2 * largest_gap_; }

  /// `second` is the sample that is being drained, and `seconds` the kernel's time so far.
  void walk_early(pid_t reader, MeterTools& tools, const Stream& stream, const Sample& first,
                  const Sample& second, double seconds) {
    constexpr double allowance = 0.015;  // in the kernel's first second
    constexpr std::uint64_t most_steps_for_pair = 400'000;
    constexpr std::uint64_t steps_for_survey = 40'000;
    if ((early_ && !early_->may_give_way) || walks_.spent > allowance * std::sqrt(seconds)) return;
    if (!stream.is_still_in_its_call() || !stream.is_newest_sample()) return;
    const Counted pair = tools.budget.spend(walks_, most_steps_for_pair, [&] {
      return tools.counter.count_between(reader, first, second, most_steps_for_pair);
    });
    if (pair.outcome != Counted::Outcome::counted) return;
    Walk early{second, pair.loop, tools.new_seed(), pair.steps + steps_for_survey, seconds};
    const Counted ahead = run(reader, tools, early);
    if (ahead.outcome != Counted::Outcome::counted || !stream.is_still_in_its_call()) return;
    const double periods_left = ahead.work.instructions / pair.work.instructions;
    // The thread has run on during the walk, and far if the sampler's thread was preempted.
    if (periods_left < 2 * static_cast<double>(stream.ring.unread_samples())) return;
    early.work = ahead.work;
    early.end_of_loop = seconds + periods_left * stream.pace.period.count();
    seconds_at_last_round_ = seconds;
    // A loop that uses up its own data shows that at once, if it is walked on its own stores.
    if (const Counted again = run(reader, tools, early, /*keeps_stores=*/true);
        again.outcome == ahead.outcome)
      largest_gap_ = std::max(largest_gap_, gap_beyond_guesses(again.work, ahead.work));
    early_ = own::make_box(early);
  }

  /// An early walk is repeated in the next few rounds that have samples of the kernel, as each may
  /// meet the program in another phase. A long call uses up its data bit by bit, so the repeats
  /// then go on at growing steps, until the loop is over and a new early walk takes over.
  void walk_late(pid_t reader, MeterTools& tools, double seconds) {
    constexpr double growth = 1.4;
    constexpr unsigned few_rounds = 3;
    if (seconds <= std::exchange(seconds_at_last_round_, seconds)) return;
    largest_gap_ = std::max(largest_gap_, unconfirmed_gap_);
    if (!early_) return;
    if (early_->rounds++ >= few_rounds) {
      if (seconds < growth * early_->seconds) return;
      early_->seconds = seconds;
      early_->may_give_way = seconds >= early_->end_of_loop;
    }
    if (const Counted late = run(reader, tools, *early_);
        late.outcome == Counted::Outcome::counted) {
      unconfirmed_gap_ = gap_beyond_guesses(late.work, early_->work);
      // The first few gaps count at once, as a short kernel may never run on to confirm them.
      if (++comparisons_ <= few_rounds) largest_gap_ = std::max(largest_gap_, unconfirmed_gap_);
    }
  }

 private:
  struct Walk {
    Sample start;
    Address loop;
    std::uint64_t seed;
    std::uint64_t most_steps;
    double seconds;  // of the kernel, when the walk began or was last repeated at a growing step
    WorkDone work = {};
    double end_of_loop = 0;     // in the kernel's seconds
    unsigned rounds = 0;        // that had samples of the kernel
    bool may_give_way = false;  // to a new early walk
  };

  Counted run(pid_t reader, MeterTools& tools, const Walk& walk, bool keeps_stores = false) {
    ThreadSnapshot start = snapshot_of(walk.start);
    start.keeps_stores = keeps_stores;
    return tools.budget.spend(walks_, walk.most_steps, [&] {
      return tools.counter.count_rest_of_loop(reader, start, walk.loop, walk.seed, walk.most_steps);
    });
  }

  own::Box<Walk> early_;  // on the heap, as most kernels never have one
  Attempts walks_;
  double seconds_at_last_round_ = 0;
  unsigned comparisons_ = 0;
  double largest_gap_ = 0;
  double unconfirmed_gap_ = 0;  // until the kernel runs on, as its data may have been freed
};

}  // namespace akin::detail::sampler
