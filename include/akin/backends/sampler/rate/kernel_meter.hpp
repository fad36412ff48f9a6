// Picks the calls and the pairs of samples of one kernel whose work is counted, and records them.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <limits>
#include <memory>
#include <optional>
#include <utility>
#include <vector>

#include <akin/backends/sampler/rate/meter_tools.hpp>
#include <akin/backends/sampler/rate/rewrite_check.hpp>
#include <akin/backends/sampler/stream.hpp>

namespace akin::detail::sampler {

class KernelMeter {
 public:
  KernelMeter(MeterTools& tools, Ledger& ledger) : tools_{tools}, ledger_{ledger} {}

  /// `previous` is the thread's sample before this one, unless a scope's edge or waiting lay
  /// between.
  void add_sample(pid_t reader, Stream& stream, const Sample* previous, const Sample& sample) {
    forget_if_reset();
    if (seen_.samples == 0 && watched_ == nullptr) {
      first_call_ = stream.first_calls.claim(ledger_);
      if (first_call_ != nullptr) watch(first_call_->start);
    }
    confirm_calls();
    tools_.budget.note_sample(stream.period.count());
    seen_.seconds += stream.period.count();
    keep_some(seen_.places, sample.ip, ++seen_.samples);
    seen_.calls.waiting_samples += stream.weight;
    if (previous != nullptr) add_pair(reader, stream, *previous, sample);
  }

  void note_loop(const RunningLoop& loop) { keep_some(seen_.loops, loop, ++seen_.loops_noted); }

  /// Counts the call that has begun since the last time, and asks for another.
  void follow_calls(pid_t reader) {
    forget_if_reset();
    if (watched_ != nullptr) follow_watched_call(reader);
    if (watched_ != nullptr || seen_.calls.waiting_samples <= 0 || steps_for(seen_.calls) == 0)
      return;
    if (start_ == nullptr) start_ = std::make_unique<CallStart>();
    start_->clear();
    start_->data = DataCopy{seen_.rewriting.blocks_to_copy()};
    // The next call would always be the first of a burst, such as the finest level of a multigrid.
    constexpr double burst_seconds = 0.004;
    const double burst =
        std::clamp(ratio_or_zero(burst_seconds, seen_.last_call_seconds), 2.0, 48.0);
    start_->calls_to_pass =
        static_cast<int>(tools_.random.below(static_cast<std::uint64_t>(burst)));
    watch(*start_);
    ledger_.call_watch() = start_.get();
  }

 private:
  static constexpr std::size_t least_samples = 4;

  /// All that a reset of the profile makes void.
  struct Seen {
    double seconds = 0;
    std::size_t samples = 0;
    std::vector<Address> places;  // where some of the samples were taken
    std::size_t loops_noted = 0;
    std::vector<RunningLoop> loops;
    Attempts calls, pairs;
    Attempts repeats;  // of walks, for the check below
    RewriteCheck rewriting;
    double seconds_at_first_walk = 0;  // of the watched call
    bool has_dropped_late_readings = false;
    std::vector<Readings> unconfirmed;
    double missed = 0;
    double in_unmet_loops = 0;  // the part of that which pairs miss too
    double last_call_seconds = 0;
  };

  void forget_if_reset() {
    const unsigned now = ledger_.clearings();
    if (std::exchange(clearings_, now) != now) seen_ = {};
  }

  [[nodiscard]] double error() const {
    const Readings& pairs = seen_.pairs.readings;
    return std::min(seen_.calls.readings.instructions_per_stretch().error,
                    pairs.instructions_per_second().error + pairs.failed_share() +
                        doubt_of_rate(pairs, paired_so_far()));
  }

  [[nodiscard]] double paired_so_far() const {
    return seen_.pairs.readings.sums[Readings::samples] + seen_.pairs.waiting_samples;
  }

  [[nodiscard]] std::uint64_t steps_for(const Attempts& attempts) const {
    return seen_.samples >= least_samples
               ? tools_.budget.steps_for(attempts, seen_.seconds, error())
               : 0;
  }

  /// Reservoir sampling, so that what is kept is of all the kernel's phases.
  template <class Item>
  void keep_some(std::vector<Item>& kept, const Item& item, std::size_t items_so_far) {
    constexpr std::size_t most_kept = 48;
    const std::size_t slot = tools_.random.below(items_so_far);
    if (kept.size() < most_kept) return kept.push_back(item);
    if (slot < most_kept) kept[slot] = item;
  }

  void add_pair(pid_t reader, const Stream& stream, const Sample& first, const Sample& second) {
    Account{&ledger_, 0}.add(tools_.counters.paired, stream.weight);
    Attempts& pairs = seen_.pairs;
    pairs.waiting_samples += stream.weight;
    const std::uint64_t steps = steps_for(pairs);
    if (steps == 0 || seen_.has_dropped_late_readings) return;
    const Counted counted = tools_.budget.spend(
        pairs, steps, [&] { return tools_.counter.count_between(reader, first, second, steps); });
    const double samples = std::exchange(pairs.waiting_samples, 0);
    // A loop that starts over unseen goes backwards only now and then, but spoils all its pairs.
    Readings readings =
        Readings::failure(samples, counted.outcome == Counted::Outcome::went_backwards ? 4 : 1);
    if (counted.outcome == Counted::Outcome::counted) {
      readings =
          Readings::of(counted.work * (1 / stream.weight), stream.period.count() / stream.weight,
                       samples, doubt_of(counted.work));
    }
    record(pairs, tools_.counters.pairs, readings, seen_.in_unmet_loops);
  }

  void watch(CallStart& start) {
    watched_ = &start;
    watched_clearings_ = clearings_;
    samples_at_request_ = seen_.samples;
    walks_.clear();
  }

  /// A long call is walked while it runs, and several times, as each walk surveys other turns.
  void follow_watched_call(pid_t reader) {
    constexpr std::size_t most_walks = 12;
    constexpr std::size_t samples_to_wait = 8;
    if (!watched_->is_filled()) {
      if (seen_.samples >= samples_at_request_ + samples_to_wait) watched_->calls_to_pass = 0;
      return;
    }
    if (watched_->ticks == 0) {
      if (!walks_.empty()) check_running_call(reader);
      const bool is_enough = walks_.size() >= (seen_.rewriting.is_rewritten() ? 1 : most_walks);
      if (is_enough || walks_agree()) return;
      walk_call(reader);
      if (watched_->ticks == 0) return;
    }
    const bool was_walked_in_time = !walks_.empty();
    if (!was_walked_in_time) walk_call(reader);
    if (watched_clearings_ == clearings_) read_walks();
    if (was_walked_in_time) confirm_calls();
    std::exchange(watched_, nullptr)->data = {};
    if (FirstCalls::Slot* slot = std::exchange(first_call_, nullptr))
      slot->state = FirstCalls::Slot::free;
  }

  [[nodiscard]] bool walks_agree() const {
    constexpr std::size_t enough = 3;
    const auto is_like_first = [&](const Counted& walk) {
      return walk.outcome != Counted::Outcome::out_of_steps &&
             is_same_work(walk.work, walks_.front().work);
    };
    return walks_.size() >= enough && std::all_of(walks_.begin(), walks_.end(), is_like_first);
  }

  [[nodiscard]] LongWalk::Options new_options() {
    LongWalk::Options options;
    // Steps of the golden ratio spread the walks evenly over a team's threads.
    options.which_thread = std::fmod(0.618 * seen_.calls.count, 1.0);
    options.is_thorough = walks_.size() >= 2;
    options.seed = tools_.random.below(std::numeric_limits<std::uint64_t>::max());
    return options;
  }

  Counted walk(pid_t reader, Attempts& attempts, std::uint64_t steps,
               const LongWalk::Options& options, WorkCounter::Data data) {
    return tools_.budget.spend(attempts, steps, [&] {
      return tools_.counter.count_call(reader, *watched_, steps, options, data);
    });
  }

  void walk_call(pid_t reader) {
    const std::uint64_t steps = steps_for(seen_.calls);
    if (steps == 0) return;
    const bool is_first = walks_.empty();
    const auto replay = is_first ? seen_.rewriting.options_to_replay() : std::nullopt;
    LongWalk::Options options = replay ? *replay : new_options();
    options.fakes_allocator = fakes_allocator_;
    Counted counted = walk(reader, seen_.calls, steps, options, WorkCounter::Data::as_copied);
    // A walk that meets none of the kernel's samples has strayed into other code, unless the work
    // fell to other threads.
    const bool has_strayed = counted.outcome == Counted::Outcome::counted && counted.threads == 1 &&
                             tools_.counter.coverage_of(seen_.places).by_last_walk <= 0;
    if (is_first) {
      seen_.seconds_at_first_walk = seen_.seconds;
      seen_.rewriting.note_first_walk({options, counted}, [&] {
        return walk(reader, seen_.repeats, steps, options, WorkCounter::Data::as_now);
      });
      if (must_drop_late_readings()) seen_.unconfirmed.clear();
    }
    if (has_strayed) counted.outcome = Counted::Outcome::lost;
    if (counted.outcome == Counted::Outcome::lost) fakes_allocator_ = !fakes_allocator_;
    walks_.push_back(std::move(counted));
  }

  void check_running_call(pid_t reader) {
    const auto repeat = [&](const RewriteCheck::Walk& first) -> std::optional<Counted> {
      const std::uint64_t allowed = tools_.budget.steps_for(seen_.repeats, seen_.seconds, 1);
      if (allowed < first.counted.steps) return std::nullopt;
      // A walk that was cut off is to be cut off at the same step.
      const bool was_cut = first.counted.outcome == Counted::Outcome::out_of_steps;
      Counted late = walk(reader, seen_.repeats, was_cut ? first.counted.steps : allowed,
                          first.options, WorkCounter::Data::as_now);
      // The data of a call that has ended meanwhile may be freed.
      return watched_->ticks == 0 ? std::optional{std::move(late)} : std::nullopt;
    };
    seen_.rewriting.note_running_call(seen_.seconds - seen_.seconds_at_first_walk, repeat);
  }

  void read_walks() {
    if (walks_.empty()) return;
    // Long loops run faster than short ones, so they hold more of the work than of the samples.
    seen_.in_unmet_loops = 2 * tools_.counter.share_of_unmet(seen_.loops);
    seen_.missed = std::max(1 - tools_.counter.coverage_of(seen_.places).by_any_walk, 0.0) +
                   seen_.in_unmet_loops;
    const double share = 1 / static_cast<double>(watched_->call().repeats);
    const double seconds =
        share * static_cast<double>(watched_->ticks.load()) * tools_.clock.seconds_per_tick();
    seen_.last_call_seconds = seconds / share;
    const double waiting = std::max(std::exchange(seen_.calls.waiting_samples, 0), 1.0);
    const double samples = ratio_or_zero(waiting, static_cast<double>(walks_.size()));
    for (const Counted& walk : walks_) {
      if (walk.outcome == Counted::Outcome::lost || !seen_.rewriting.can_trust(walk)) continue;
      const WorkDone work = walk.work * share;
      const bool is_usable =
          walk.outcome == Counted::Outcome::counted && !is_outlier(work, seconds);
      Readings& readings = seen_.unconfirmed.emplace_back(
          is_usable ? Readings::of(work, seconds, samples, doubt_of(work))
                    : Readings::failure(samples));
      readings.sums[Readings::threads] =
          static_cast<double>(walk.threads) * readings.sums[Readings::weight];
    }
  }

  /// The data of such a call had changed by the time of its walk.
  [[nodiscard]] bool is_outlier(const WorkDone& work, double seconds) const {
    constexpr double factor = 8;
    const Estimate rate = seen_.calls.readings.instructions_per_second();
    return rate.error < 0.15 && work.instructions > factor * rate.value * seconds;
  }

  /// The walk of a kernel's last call may have read data that was freed by then. So a walk counts
  /// only once the kernel is seen to run on.
  void confirm_calls() {
    if (must_drop_late_readings()) drop_late_readings();
    for (const Readings& readings : seen_.unconfirmed)
      record(seen_.calls, tools_.counters.calls, readings, seen_.missed);
    seen_.unconfirmed.clear();
  }

  [[nodiscard]] bool must_drop_late_readings() const {
    return seen_.rewriting.is_rewritten() && !seen_.has_dropped_late_readings;
  }

  /// Pairs always read late, and other threads' pairs would stand in for missing ones. So they are
  /// kept, as having missed everything.
  void drop_late_readings() {
    seen_.has_dropped_late_readings = true;
    Readings opposite = seen_.calls.readings;
    for (double& sum : opposite.sums) sum = -sum;
    record(seen_.calls, tools_.counters.calls, opposite, 0);
    record(seen_.pairs, tools_.counters.pairs, {}, 1);
  }

  /// Each guess may add or drop a few instructions.
  static double doubt_of(const WorkDone& work) {
    return std::min(2 * ratio_or_zero(std::abs(work.guesses), work.instructions), 1.0);
  }

  /// `missed` replaces the earlier value, where all else is added.
  void record(Attempts& attempts, const RateCounters::Sums& counters, Readings more,
              double missed) {
    const std::array<double, Readings::sum_count>& sums = attempts.readings.sums;
    more.sums[Readings::missed] =
        missed * (sums[Readings::weight] + more.sums[Readings::weight]) - sums[Readings::missed];
    for (std::size_t i = 0; i < Readings::sum_count; ++i) {
      attempts.readings.sums[i] += more.sums[i];
      Account{&ledger_, 0}.add(counters[i], more.sums[i]);
    }
  }

  MeterTools& tools_;
  Ledger& ledger_;
  unsigned clearings_ = ledger_.clearings();
  Seen seen_;
  std::unique_ptr<CallStart> start_;  // never freed, as an open scope may point to it
  FirstCalls::Slot* first_call_ = nullptr;
  CallStart* watched_ = nullptr;
  unsigned watched_clearings_ = 0;
  std::size_t samples_at_request_ = 0;
  std::vector<Counted> walks_;  // of the watched call
  bool fakes_allocator_ = false;
};

}  // namespace akin::detail::sampler
