// Records the work that was counted in one kernel's calls and between pairs of its samples.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/call_follower.hpp>
#include <akin/detail/sampler/stream.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class KernelMeter {
 public:
  KernelMeter(MeterTools& tools, Ledger& ledger, RewriteFindings& findings, KernelHolds& holds)
      : tools_{tools},
        ledger_{ledger},
        findings_{findings},
        follower_{tools, ledger, seen_, holds} {}
  KernelMeter(const KernelMeter&) = delete;
  KernelMeter& operator=(const KernelMeter&) = delete;

  /// `previous` is the thread's sample before this one, unless a scope's edge or waiting lay
  /// between.
  void add_sample(pid_t reader, Stream& stream, const Sample* previous, const Sample& sample) {
    forget_if_reset();
    if (seen_.samples == 0) follower_.claim_first_call(stream.first_calls);
    confirm_calls();
    tools_.budget.note_sample(stream.pace.period.count());
    seen_.seconds += stream.pace.period.count();
    keep_some(seen_.places, sample.ip, ++seen_.samples);
    seen_.weight += stream.pace.weight;
    seen_.calls.waiting_samples += stream.pace.weight;
    if (previous == nullptr) return;
    if (seen_.wants_early_walk() &&
        seen_.pair_check.walk_early(reader, tools_, stream, *previous, sample, seen_.seconds))
      drop_unchecked_pairs();
    add_pair(reader, stream, *previous, sample);
  }

  void note_loop(const RunningLoop& loop) { keep_some(seen_.loops, loop, ++seen_.loops_noted); }

  /// Counts the call that has begun since the last time.
  void follow_calls(pid_t reader) {
    forget_if_reset();
    const std::optional<WalkedCall> call = follower_.follow(reader);
    if (!call) return;
    // The new walks must not be judged against readings that are known to be wrong.
    drop_late_readings_if_rewritten();
    read_walks(*call);
    if (call->was_walked_in_time) confirm_calls();
  }

  /// Checks the pairs, and brings the errors up to date with all checks of this round.
  void end_round(pid_t reader) {
    forget_if_reset();
    const bool has_pairs =
        seen_.pairs.readings.sums[Readings::weight] > 0 || seen_.pair_check.has_begun();
    if (!has_pairs && seen_.calls.count == 0) return;
    if (has_pairs) check_pairs(reader);
    drop_late_readings_if_rewritten();
    record_pairs({});
    record_calls({});
  }

  void serve_hold(pid_t reader) { follower_.serve_hold(reader); }

  void ask_for_call() { follower_.ask_for_call(); }

 private:
  void forget_if_reset() {
    const unsigned now = ledger_.clearings();
    if (std::exchange(clearings_, now) != now) seen_ = KernelHistory{findings_};
  }

  /// Reservoir sampling, so that what is kept is of all the kernel's phases.
  template <class Item>
  void keep_some(own::Vector<Item>& kept, const Item& item, std::size_t items_so_far) {
    constexpr std::size_t most_kept = 48;
    const std::size_t slot = tools_.random.below(items_so_far);
    if (kept.size() < most_kept) return kept.push_back(item);
    if (slot < most_kept) kept[slot] = item;
  }

  void add_pair(pid_t reader, const Stream& stream, const Sample& first, const Sample& second) {
    Account{&ledger_, 0}.add(tools_.counters.paired, stream.pace.weight);
    Attempts& pairs = seen_.pairs;
    pairs.waiting_samples += stream.pace.weight;
    const std::uint64_t steps = seen_.steps_for_pair(tools_.budget);
    if (steps == 0) return;
    const Counted counted = tools_.budget.spend(
        pairs, steps, [&] { return tools_.counter.count_between(reader, first, second, steps); });
    const double samples = std::exchange(pairs.waiting_samples, 0);
    // A loop that starts over unseen goes backwards only now and then, but spoils all its pairs.
    Readings readings =
        Readings::failure(samples, counted.outcome == Counted::Outcome::went_backwards ? 4 : 1);
    if (counted.outcome == Counted::Outcome::counted) {
      readings = Readings::of(counted.work * (1 / stream.pace.weight),
                              stream.pace.period.count() / stream.pace.weight, samples,
                              doubt_of(counted.work));
    }
    if (!seen_.pair_check.has_begun() && !stream.is_still_in_its_call())
      seen_.unchecked_pairs += readings;
    record_pairs(readings);
  }

  /// The host may have changed their data between two calls, and the check can't look back.
  void drop_unchecked_pairs() {
    record_pairs(std::exchange(seen_.unchecked_pairs, {}).opposite());
    // Many attempts with no reading left would look hopeless, and get no more time.
    if (seen_.pairs.are_hopeless()) seen_.pairs.count = 0;
  }

  void check_pairs(pid_t reader) {
    constexpr double nearly_all = 0.9;
    seen_.do_calls_vouch_for_pairs =
        seen_.are_calls_short_and_checked() &&
        tools_.counter.coverage_of(seen_.places).by_any_walk >= nearly_all;
    if (seen_.are_pairs_in_question()) seen_.pair_check.walk_late(reader, tools_, seen_.seconds);
    seen_.rewriting.note_gap(seen_.pair_check.largest_gap());
  }

  void read_walks(const WalkedCall& call) {
    // Long loops run faster than short ones, so they hold more of the work than of the samples.
    seen_.in_unmet_loops = 2 * tools_.counter.share_of_unmet(seen_.loops);
    seen_.missed = std::max(1 - tools_.counter.coverage_of(seen_.places).by_any_walk, 0.0) +
                   seen_.in_unmet_loops;
    const double waiting = std::max(std::exchange(seen_.calls.waiting_samples, 0), 1.0);
    const double samples = ratio_or_zero(waiting, static_cast<double>(call.walks.size()));
    for (const Counted& walk : call.walks) {
      if (walk.outcome == Counted::Outcome::lost || !seen_.rewriting.can_trust(walk)) continue;
      seen_.unconfirmed.push_back(read_walk(walk, call, samples));
      if (call.is_first && call.walks.size() == 1) seen_.first_call = seen_.unconfirmed.back();
    }
  }

  Readings read_walk(const Counted& walk, const WalkedCall& call, double samples) {
    if (walk.outcome != Counted::Outcome::counted) return Readings::failure(samples);
    const WorkDone work = walk.work * call.scale;
    // If such calls are real, the mean lacks much of the work or of the time.
    if (is_outlier(work, call.seconds)) return Readings::failure(samples, 4);
    seen_.calls_differ = seen_.calls_differ || is_of_another_size(work, call.seconds);
    Readings readings =
        Readings::of(work, call.seconds, samples, doubt_of(work), call.call_frequency);
    readings.sums[Readings::threads] =
        static_cast<double>(walk.threads) * readings.sums[Readings::weight];
    if (walk.was_held) readings.sums[Readings::held] = readings.sums[Readings::weight];
    return readings;
  }

  /// Noise alone changes the time of a call, and a survey alone its count, but not both.
  [[nodiscard]] bool is_of_another_size(const WorkDone& work, double seconds) const {
    constexpr double factor = 1.5;
    const Readings& calls = seen_.calls.readings;
    if (calls.sums[Readings::weight] <= 0) return false;
    const double of_work = ratio_or_zero(work.instructions, calls.mean(Readings::instructions));
    const double of_time = ratio_or_zero(seconds, calls.mean(Readings::seconds));
    return std::min(of_work, of_time) > factor || factor * std::max(of_work, of_time) < 1;
  }

  /// A call's rate is far above the others' if its data had changed by the time of its walk. It is
  /// far below if its thread was preempted, and a choice by time favours such calls.
  [[nodiscard]] bool is_outlier(const WorkDone& work, double seconds) const {
    constexpr double too_fast = 8;
    constexpr double too_slow = 25;
    const Readings& calls = seen_.calls.readings;
    const Estimate rate = calls.instructions_per_second();
    // All the calls so far may have been preempted.
    const double unhindered = std::max(
        rate.value, ratio_or_zero(calls.mean(Readings::instructions), seen_.cpu_seconds_per_call));
    return (rate.error < 0.15 && work.instructions > too_fast * unhindered * seconds) ||
           (seen_.calls_differ && too_slow * work.instructions < rate.value * seconds);
  }

  /// The walk of a kernel's last call may have read data that was freed by then. So a walk counts
  /// only once the kernel is seen to run on.
  void confirm_calls() {
    if (!seen_.unconfirmed.empty()) drop_first_call_if_outweighed();
    for (const Readings& readings : seen_.unconfirmed) {
      if (readings.sums[Readings::held] <= 0) seen_.late_readings += readings;
      record_calls(readings);
    }
    seen_.unconfirmed.clear();
  }

  /// A first call finds caches and pages cold, and may take a hundred times as long as the others.
  void drop_first_call_if_outweighed() {
    const double weight = seen_.calls.readings.sums[Readings::weight];
    if (!seen_.first_call || seen_.last_call_number < KernelHistory::many_calls ||
        weight <= 4 * seen_.first_call->sums[Readings::weight])
      return;
    seen_.unconfirmed.push_back(seen_.first_call->opposite());
    seen_.unconfirmed.back().sums[Readings::samples] = 0;
    seen_.first_call.reset();
  }

  void drop_late_readings_if_rewritten() {
    if (!seen_.rewriting.is_rewritten() || seen_.has_dropped_late_readings) return;
    seen_.has_dropped_late_readings = true;
    seen_.first_call.reset();
    seen_.unconfirmed.clear();
    Readings opposite = seen_.late_readings.opposite();
    opposite.sums[Readings::found_rewriting] = 1;
    record_calls(opposite);
  }

  void record_calls(const Readings& more) {
    record(seen_.calls, tools_.counters.calls, more, seen_.bias_of_calls());
  }

  void record_pairs(const Readings& more) {
    record(seen_.pairs, tools_.counters.pairs, more, seen_.bias_of_pairs());
  }

  /// Each guess may add or drop a few instructions.
  static double doubt_of(const WorkDone& work) {
    return std::min(2 * ratio_or_zero(std::abs(work.guesses), work.instructions), 1.0);
  }

  /// `bias` replaces the earlier value, where all else is added.
  void record(Attempts& attempts, const RateCounters::Sums& counters, Readings more, double bias) {
    const std::array<double, Readings::sum_count>& sums = attempts.readings.sums;
    more.sums[Readings::bias] =
        bias * (sums[Readings::weight] + more.sums[Readings::weight]) - sums[Readings::bias];
    attempts.readings += more;
    for (std::size_t i = 0; i < Readings::sum_count; ++i) {
      if (more.sums[i] != 0) Account{&ledger_, 0}.add(counters[i], more.sums[i]);
    }
  }

  MeterTools& tools_;
  Ledger& ledger_;
  RewriteFindings& findings_;
  unsigned clearings_ = ledger_.clearings();
  KernelHistory seen_{findings_};
  CallFollower follower_;
};

}  // namespace akin::detail::sampler
