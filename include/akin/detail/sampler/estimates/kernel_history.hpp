// What the counting of instructions has learnt about one kernel on one thread. A reset of the
// profile clears it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>

#include <akin/detail/features/estimates/total.hpp>
#include <akin/detail/sampler/estimates/budget.hpp>
#include <akin/detail/sampler/estimates/pair_check.hpp>
#include <akin/detail/sampler/estimates/rewrite_check.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

struct KernelHistory {
  static constexpr std::size_t samples_before_walks = 4;
  static constexpr std::uint64_t many_calls = 16;

  explicit KernelHistory(RewriteFindings& findings) : rewriting{findings} {}

  /// Returns the number of steps that the next walk of a call may take, or zero if it has to wait.
  [[nodiscard]] std::uint64_t steps_for_call(const Budget& budget) const {
    if (samples < samples_before_walks) return 0;
    constexpr unsigned enough_unlike_calls = 12;
    const bool lacks_calls =
        rewriting.is_undecided() || (calls_differ && calls.count < enough_unlike_calls);
    return budget.steps_for(calls, seconds, lacks_calls ? 1 : error());
  }

  [[nodiscard]] std::uint64_t steps_for_pair(const Budget& budget) const {
    if (samples < samples_before_walks || are_pairs_invalid()) return 0;
    return budget.steps_for(pairs, seconds, error(), is_pair_overdue());
  }

  /// Whether the count rests on pairs that are all from early in the kernel's time. Costly walks
  /// use the allowance up at once, and the error of a rate grows with the time since its last one.
  [[nodiscard]] bool is_pair_overdue() const {
    constexpr double least_seconds = 0.5;
    constexpr double growth = 1.5;
    return seconds > std::max(least_seconds, growth * seconds_at_last_pair) &&
           pairs.readings.sums[Readings::weight] > 0 && error_of_pairs() <= error();
  }

  /// Whether to hold a call. No thread is held for walks that have always failed, or that need more
  /// than `steps`.
  [[nodiscard]] bool wants_held_call(std::uint64_t steps) const {
    if (calls.enough_steps > steps) return false;
    return rewriting.is_rewritten() || (calls.enough_steps > 0 && rewriting.is_check_due());
  }

  /// Whether rewritten data has made the counts of pairs useless.
  [[nodiscard]] bool are_pairs_invalid() const {
    return has_dropped_late_readings || pair_check.doubt() >= largest_error;
  }

  /// Returns the relative error that all pairs may have in common.
  [[nodiscard]] double bias_of_pairs() const {
    const double while_unchecked =
        do_calls_validate_pairs ? 0 : largest_error * pair_check.chance_of_miss();
    return in_underestimated_loops +
           std::max({rewriting.doubt(), pair_check.doubt(), while_unchecked});
  }

  /// Returns the relative error that all calls may have in common. Until `RewriteCheck` has made a
  /// comparison, the data may be changing, and so the error is large.
  [[nodiscard]] double bias_of_calls() const {
    return missed + (rewriting.lacks_check() ? largest_error : rewriting.doubt());
  }

  /// Whether the check of calls also covers pairs, which read data that their thread has just
  /// passed. That check meets such data only if a call is over by the next round. In a longer call,
  /// the few iterations that it tries may all lie ahead of the thread, or may all have been
  /// rewritten before the first walk.
  [[nodiscard]] bool are_calls_short_and_checked() const {
    constexpr double within_a_round = 0.02;
    return calls.readings.sums[Readings::weight] > 0 &&
           calls.readings.mean(Readings::seconds) < within_a_round && !rewriting.lacks_check();
  }

  [[nodiscard]] bool are_pairs_in_question() const {
    return !do_calls_validate_pairs && !are_pairs_invalid();
  }

  /// Whether `PairCheck` should make an early walk. Calls get the first chance, unless the thread
  /// has none, as with an OpenMP worker. Pairs that scatter too much to be used aren't worth a
  /// check.
  [[nodiscard]] bool wants_early_walk() const {
    constexpr double seconds_for_first_call = 0.06;
    const bool have_calls_had_chance = calls.count > 0 || seconds > seconds_for_first_call;
    return have_calls_had_chance && are_pairs_in_question() &&
           error_of_pairs() - pairs.readings.mean(Readings::bias) < largest_error;
  }

  /// Returns the relative error of the better way of counting so far.
  [[nodiscard]] double error() const {
    const double by_calls = calls.readings.instructions_per_interval().error;
    return has_dropped_late_readings ? by_calls
                                     : std::min({by_calls, error_of_pairs(), error_of_bursts()});
  }

  [[nodiscard]] double error_of_bursts() const {
    const double paired = weight * ratio_or_zero(bursts_paired, bursts_begun);
    return bursts.readings.instructions_per_second().error +
           error_of_pair_rate(bursts.readings, paired, weight);
  }

  /// Returns the relative error that all bursts may have in common. A part of it is for the time
  /// that the first sample takes from the thread, which is known only roughly.
  ///
  /// If calls are often about as short as a burst, some bursts may span whole calls that they don't
  /// count. Their rates then scatter, and more bursts don't mend their mean.
  [[nodiscard]] double bias_of_bursts() const {
    const bool may_span_calls = 8 * bursts_in_short_calls >= bursts.count;
    return 0.03 + pair_check.doubt() + (may_span_calls ? bursts.readings.spread_of_rates() : 0);
  }

  /// Notes a burst that seems to go back by `instructions`, since it ended in the next call. A call
  /// is longer than a burst by that much, so a large step back shows that bursts fit into calls.
  void note_backward_burst(double instructions) {
    const double usual_burst = bursts.readings.mean(Readings::instructions);
    if (usual_burst <= 0 || instructions < 1.5 * usual_burst) ++bursts_in_short_calls;
  }

  [[nodiscard]] double error_of_pairs() const {
    const Readings& rates = pairs.readings;
    const double paired = rates.sums[Readings::samples] + pairs.waiting_samples;
    return rates.instructions_per_second().error + error_of_pair_rate(rates, paired, weight);
  }

  /// Decides from the times of several calls whether calls differ in size. `spread` is the ratio of
  /// a long call's time to the shortest. Noise may have made calls seem to differ, so the decision
  /// can be reversed.
  void note_times(double spread, double shortest_seconds) {
    // If the mean call has little more CPU time than the shortest call took, the long ones were
    // preempted.
    const bool were_preempted = spread > 4 && cpu_seconds_per_call < 2 * shortest_seconds;
    const bool are_alike = spread < 1.5 || were_preempted;
    alike_in_a_row = are_alike ? alike_in_a_row + 1 : 0;
    calls_differ = (spread > 4 && !were_preempted) || (calls_differ && alike_in_a_row < 3);
  }

  double seconds = 0;
  std::size_t samples = 0;
  double weight = 0;            // the total weight of those samples
  own::Vector<Address> places;  // a random subset of the samples' addresses
  std::size_t loops_noted = 0;
  own::Vector<RunningLoop> loops;

  Attempts calls, pairs, bursts;
  double seconds_at_last_pair = 0;
  double bursts_begun = 0;
  double bursts_paired = 0;
  unsigned bursts_in_short_calls = 0;
  Attempts repeats;  // repeated walks, for `RewriteCheck`
  RewriteCheck rewriting;
  PairCheck pair_check;
  /// The pairs that were walked after their call had ended, and before `pair_check` began.
  Readings unchecked_pairs;
  /// Whether the check of the calls' data serves for pairs too.
  bool do_calls_validate_pairs = false;
  /// The part of `calls` that came from calls that were not held.
  Readings late_readings;
  bool has_dropped_late_readings = false;
  /// Readings of calls that will count once the kernel is seen to run on.
  own::Vector<Readings> unconfirmed;
  /// The reading of the kernel's first call, for as long as it is included in `calls`.
  std::optional<Readings> first_call;
  /// The estimated share of the kernel's work that walks of calls miss.
  double missed = 0;
  double in_underestimated_loops = 0;  // the part of `missed` that pairs miss too

  double cpu_seconds_per_call = 0;  // from the samples up to the last request for a call
  bool calls_differ = false;
  std::size_t alike_in_a_row = 0;  // consecutive groups of calls whose times were alike
  bool has_compared_times = false;
  bool calls_come_slowly = false;
  // These three describe the last call that was watched.
  double last_call_seconds = 0;
  std::uint64_t last_call_number = 0;
  double seconds_at_last_call = 0;
};

}  // namespace akin::detail::sampler
