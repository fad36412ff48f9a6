// Counts one kernel's work on one thread, in whole calls and between pairs of samples, and records
// the readings in the kernel's ledger.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <utility>

#include <akin/detail/sampler/estimates/call_follower.hpp>
#include <akin/detail/sampler/sampled_thread.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

class KernelMeter {
 public:
  KernelMeter(MeterTools& tools, Ledger& ledger, RewriteFindings& findings, KernelHoldBudget& holds)
      : tools_{tools},
        ledger_{ledger},
        findings_{findings},
        follower_{tools, ledger, history_, holds} {}
  KernelMeter(const KernelMeter&) = delete;
  KernelMeter& operator=(const KernelMeter&) = delete;

  /// `previous` is the thread's preceding sample, or null if the two are not a pair, as when a
  /// scope's edge or a wait lay between them.
  void add_sample(pid_t reader, SampledThread& thread, const Sample* previous,
                  const Sample& sample) {
    forget_if_reset();
    FirstCalls* first_calls = thread.watched_first_calls();
    if (history_.samples == 0 && first_calls != nullptr) follower_.claim_first_call(*first_calls);
    confirm_calls();
    tools_.budget.note_sample(thread.pace.period.count());
    history_.seconds += thread.pace.period.count();
    keep_some(history_.places, sample.ip, ++history_.samples);
    history_.weight += thread.pace.weight;
    history_.calls.waiting_samples += thread.pace.weight;
    history_.bursts.waiting_samples += thread.pace.weight;
    if (previous == nullptr) return;
    if (history_.wants_early_walk() &&
        history_.pair_check.walk_early(reader, tools_, thread, *previous, sample, history_.seconds))
      drop_unchecked_pairs();
    add_pair(reader, thread, *previous, sample);
  }

  /// Accounts for samples that would have had a pair, had there been time to analyse them.
  void add_skipped_pairs(double samples) {
    Account{&ledger_, 0}.add(tools_.counters.paired, samples);
    history_.pairs.waiting_samples += samples;
  }

  /// Counts the work in a burst that began in the kernel.
  void add_burst(pid_t reader, const Burst& burst, bool ends_in_kernel) {
    const auto note = [&](Counter counter, double& sum) {
      Account{&ledger_, 0}.add(counter, 1);
      ++sum;
    };
    note(tools_.counters.begun_bursts, history_.bursts_begun);
    if (ends_in_kernel && count_burst(reader, burst))
      note(tools_.counters.paired_bursts, history_.bursts_paired);
  }

  /// Whether the kernel's calls are too short even for bursts, or can't be counted in them.
  [[nodiscard]] bool do_bursts_fail() const {
    return history_.bursts_begun >= 4 + 3 * history_.bursts_paired ||
           history_.bursts.are_hopeless();
  }

  void note_loop(const RunningLoop& loop) {
    keep_some(history_.loops, loop, ++history_.loops_noted);
  }

  /// Works on the watched call, and records its readings if it has ended.
  void follow_calls(pid_t reader) {
    forget_if_reset();
    const std::optional<WalkedCall> call = follower_.follow(reader);
    if (!call) return;
    // This comes first, so that the new walks aren't judged against readings that are known to be
    // wrong.
    drop_late_readings_if_rewritten();
    read_walks(*call);
    if (call->was_walked_in_time) confirm_calls();
  }

  /// Checks the pairs, and updates the recorded errors with the results of this round's checks.
  void end_round(pid_t reader) {
    forget_if_reset();
    // A check that has begun goes on, even if all pairs so far were dropped.
    const bool needs_pair_check =
        history_.pairs.readings.sums[Readings::weight] > 0 || history_.pair_check.has_begun();
    if (!needs_pair_check && history_.calls.count == 0) return;
    if (needs_pair_check) check_pairs(reader);
    drop_late_readings_if_rewritten();
    record_pairs({});
    record_calls({});
  }

  void serve_hold(pid_t reader) { follower_.serve_hold(reader); }

  void ask_for_call() { follower_.ask_for_call(); }

  /// Whether another kernel of an unmodified program has run between two consecutive samples.
  [[nodiscard]] bool has_met_other_kernels() const { return has_met_other_kernels_; }

 private:
  /// If so, the count rests on pairs alone, and they are worth the time for a survey.
  [[nodiscard]] bool has_no_calls() const {
    return history_.calls.readings.sums[Readings::weight] <= 0;
  }

  void forget_if_reset() {
    const unsigned now = ledger_.clear_count();
    if (std::exchange(clear_count_, now) != now) history_ = KernelHistory{findings_};
  }

  /// Keeps a random subset of the items by reservoir sampling, so that it covers all the kernel's
  /// phases.
  template <class Item>
  void keep_some(own::Vector<Item>& kept, const Item& item, std::size_t items_so_far) {
    constexpr std::size_t most_kept = 48;
    const std::size_t slot = tools_.random.below(items_so_far);
    if (kept.size() < most_kept) return kept.push_back(item);
    if (slot < most_kept) kept[slot] = item;
  }

  void add_pair(pid_t reader, const SampledThread& thread, const Sample& first,
                const Sample& second) {
    const double weight = thread.pace.weight * thread.periods_in_pair;
    Account{&ledger_, 0}.add(tools_.counters.paired, weight);
    Attempts& pairs = history_.pairs;
    pairs.waiting_samples += weight;
    const std::uint64_t steps = history_.steps_for_pair(tools_.budget);
    if (steps == 0) return;
    history_.seconds_at_last_pair = history_.seconds;
    const WalkResult counted = tools_.budget.spend(pairs, steps, [&] {
      return tools_.counter.count_between(reader, first, second, steps, has_no_calls());
    });
    // Other kernels took a part of the pair's time, which is known only over several periods.
    if (thread.periods_in_pair == 1 && counted.has_other_kernels()) {
      has_met_other_kernels_ = true;
      return;
    }
    const double samples = std::exchange(pairs.waiting_samples, 0);
    // A loop that restarts unnoticed makes only some pairs go backwards, but falsifies all of them.
    // So such a failure weighs more.
    Readings readings =
        Readings::failure(samples, counted.outcome == WalkResult::Outcome::went_backwards ? 4 : 1);
    if (counted.outcome == WalkResult::Outcome::counted) {
      readings =
          Readings::of(counted.work * (1 / weight), thread.pace.period.count() / thread.pace.weight,
                       samples, doubt_of(counted.work));
    }
    if (!history_.pair_check.has_begun() && !thread.is_still_in_its_call())
      history_.unchecked_pairs += readings;
    record_pairs(readings);
  }

  /// Returns false if another kernel turns out to have run in the burst.
  bool count_burst(pid_t reader, const Burst& burst) {
    Attempts& bursts = history_.bursts;
    const std::uint64_t steps = tools_.budget.steps_for(bursts, history_.seconds, history_.error());
    if (steps == 0) return true;
    const WalkResult counted = tools_.budget.spend(bursts, steps, [&] {
      return tools_.counter.count_between(reader, burst.first, burst.second, steps, has_no_calls());
    });
    // If the walks met only far ahead, the errors of their estimates dwarf the burst's own work.
    constexpr double most_instructions_per_second = 5e10;
    if (counted.lead > most_instructions_per_second * burst.seconds) return true;
    if (counted.outcome == WalkResult::Outcome::went_backwards) {
      history_.note_backward_burst(-counted.work.instructions);
      record(bursts, tools_.counters.bursts, {}, history_.bias_of_bursts());
      return false;
    }
    if (counted.has_other_kernels()) return false;
    const double samples = std::max(std::exchange(bursts.waiting_samples, 0), 1.0);
    // No walk can get ahead of so short a call. If the call has rewritten the data that decides its
    // work, the walks tend to miss the code that it was sampled in.
    const bool is_sound = counted.outcome == WalkResult::Outcome::counted && counted.repeats_start;
    record(bursts, tools_.counters.bursts,
           is_sound ? Readings::of(counted.work, burst.seconds, samples, doubt_of(counted.work))
                    : Readings::failure(samples),
           history_.bias_of_bursts());
    return true;
  }

  /// Subtracts the pairs that were walked after their call had ended and before `PairCheck` began.
  /// The program may have changed their data between two calls, and the check covers only later
  /// pairs.
  void drop_unchecked_pairs() {
    record_pairs(std::exchange(history_.unchecked_pairs, {}).opposite());
    // If no reading is left, the earlier attempts would all look like failures, and the budget
    // would allow no more. So they are forgotten.
    if (history_.pairs.are_hopeless()) history_.pairs.count = 0;
  }

  void check_pairs(pid_t reader) {
    constexpr double nearly_all = 0.9;
    history_.do_calls_validate_pairs =
        history_.are_calls_short_and_checked() &&
        tools_.counter.coverage_of(history_.places).by_any_walk >= nearly_all;
    if (history_.are_pairs_in_question())
      history_.pair_check.walk_late(reader, tools_, history_.seconds);
    history_.rewriting.note_gap(history_.pair_check.largest_gap());
  }

  void read_walks(const WalkedCall& call) {
    // Long loops run faster than short ones, so their share of the work exceeds that of the
    // samples.
    history_.in_underestimated_loops = 2 * tools_.counter.share_of_underestimated(history_.loops);
    history_.missed = std::max(1 - tools_.counter.coverage_of(history_.places).by_any_walk, 0.0) +
                      history_.in_underestimated_loops;
    const double waiting = std::max(std::exchange(history_.calls.waiting_samples, 0), 1.0);
    const double samples = ratio_or_zero(waiting, static_cast<double>(call.walks.size()));
    for (const WalkResult& walk : call.walks) {
      if (walk.outcome == WalkResult::Outcome::lost || !history_.rewriting.can_trust(walk))
        continue;
      history_.unconfirmed.push_back(read_walk(walk, call, samples));
      if (call.is_first && call.walks.size() == 1)
        history_.first_call = history_.unconfirmed.back();
    }
  }

  Readings read_walk(const WalkResult& walk, const WalkedCall& call, double samples) {
    if (walk.outcome != WalkResult::Outcome::counted) return Readings::failure(samples);
    const WorkDone work = walk.work * call.scale;
    // If outliers are real calls, the mean lacks much of the work or the time. So this failure
    // weighs more.
    if (is_outlier(work, call.seconds)) return Readings::failure(samples, 4);
    history_.calls_differ = history_.calls_differ || is_of_another_size(work, call.seconds);
    Readings readings =
        Readings::of(work, call.seconds, samples, doubt_of(work), call.call_frequency);
    readings.sums[Readings::threads] =
        static_cast<double>(walk.threads) * readings.sums[Readings::weight];
    if (walk.was_held) readings.sums[Readings::held] = readings.sums[Readings::weight];
    return readings;
  }

  /// Whether a call differs in size from the mean. Noise changes only a call's time, and a survey's
  /// error only its count, so both have to differ.
  [[nodiscard]] bool is_of_another_size(const WorkDone& work, double seconds) const {
    constexpr double factor = 1.5;
    const Readings& calls = history_.calls.readings;
    if (calls.sums[Readings::weight] <= 0) return false;
    const double of_work = ratio_or_zero(work.instructions, calls.mean(Readings::instructions));
    const double of_time = ratio_or_zero(seconds, calls.mean(Readings::seconds));
    return std::min(of_work, of_time) > factor || factor * std::max(of_work, of_time) < 1;
  }

  /// Whether a call's rate is implausible. It is far above the others' if the data had changed by
  /// the time of the walk. It is far below if the thread was preempted, and choosing calls by time
  /// favours such calls.
  [[nodiscard]] bool is_outlier(const WorkDone& work, double seconds) const {
    constexpr double too_fast = 8;
    constexpr double too_slow = 25;
    const Readings& calls = history_.calls.readings;
    const Estimate rate = calls.instructions_per_second();
    // All calls so far may have been preempted, so the rate per CPU second is considered too.
    const double unhindered = std::max(rate.value, ratio_or_zero(calls.mean(Readings::instructions),
                                                                 history_.cpu_seconds_per_call));
    return (rate.error < 0.15 && work.instructions > too_fast * unhindered * seconds) ||
           (history_.calls_differ && too_slow * work.instructions < rate.value * seconds);
  }

  /// Records the waiting readings, now that the kernel is seen to run on. They wait because the
  /// walk of a kernel's last call may have read data that was already freed.
  void confirm_calls() {
    if (!history_.unconfirmed.empty()) drop_first_call_if_outweighed();
    for (const Readings& readings : history_.unconfirmed) {
      if (readings.sums[Readings::held] <= 0) history_.late_readings += readings;
      record_calls(readings);
    }
    history_.unconfirmed.clear();
  }

  /// Subtracts the first call once there are enough others. It finds caches and pages cold, and may
  /// take a hundred times as long as they do.
  void drop_first_call_if_outweighed() {
    const double weight = history_.calls.readings.sums[Readings::weight];
    if (!history_.first_call || history_.last_call_number < KernelHistory::many_calls ||
        weight <= 4 * history_.first_call->sums[Readings::weight])
      return;
    history_.unconfirmed.push_back(history_.first_call->opposite());
    history_.unconfirmed.back().sums[Readings::samples] = 0;
    history_.first_call.reset();
  }

  void drop_late_readings_if_rewritten() {
    if (!history_.rewriting.is_rewritten() || history_.has_dropped_late_readings) return;
    history_.has_dropped_late_readings = true;
    history_.first_call.reset();
    history_.unconfirmed.clear();
    Readings opposite = history_.late_readings.opposite();
    opposite.sums[Readings::found_rewriting] = 1;
    record_calls(opposite);
  }

  void record_calls(const Readings& more) {
    record(history_.calls, tools_.counters.calls, more, history_.bias_of_calls());
  }

  void record_pairs(const Readings& more) {
    record(history_.pairs, tools_.counters.pairs, more, history_.bias_of_pairs());
  }

  /// Returns the relative error from guessed branches, each of which may add or drop a few
  /// instructions.
  static double doubt_of(const WorkDone& work) {
    return std::min(2 * ratio_or_zero(std::abs(work.guesses), work.instructions), 1.0);
  }

  /// Adds `more` to the readings and to the ledger. `bias` is not added, but replaces the earlier
  /// bias.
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
  unsigned clear_count_ = ledger_.clear_count();
  KernelHistory history_{findings_};
  CallFollower follower_;
  bool has_met_other_kernels_ = false;
};

}  // namespace akin::detail::sampler
