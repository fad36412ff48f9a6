// Turns a counting back end's sums into the events of a profile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <akin/detail/features/event_counts.hpp>
#include <akin/detail/features/events/sums.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::counting {

/// The recipe has to outlive it.
class EventTotals {
 public:
  explicit EventTotals(const Recipe& recipe) : recipe_{recipe} {}

  /// A group is scaled once, by its times over all of the kernel's calls and threads: a short call
  /// sees only the group whose turn it is.
  void finish(Kernel& kernel) const {
    join_workers(kernel);
    const Counts totals = kernel.counts();
    if (!own_.has(totals, Sums::seconds)) return;
    const Counts factors = scale_factors(totals);
    for (Batch& batch : kernel.batches) {
      Counts& counts = batch.counts;
      const Counts sums = counts;
      own_.erase_from(counts);
      if (!own_.has(sums, Sums::seconds)) continue;
      counts[recipe_.prefix + "seconds"] = own_.at(sums, Sums::seconds);
      for_each_event([&](const std::string& event, std::size_t group, std::size_t own, bool timed) {
        counts[suffixed(event, counted_suffix)] += std::max(
            0.0, covered_seconds(sums, group) - own_.at(sums, group + Sums::seconds_inferred));
        const double impossible = own_.at(sums, own + 1);
        if (impossible > 0) counts[suffixed(event, impossible_suffix)] += impossible;
        const double factor = count_or_zero(factors, event);
        if (factor == 0) return;
        counts[event] += factor * own_.at(sums, own);
        if (!timed) return;
        counts[suffixed(event, clock_suffix)] = factor * own_.at(sums, group + Sums::first_event);
      });
    }
  }

 private:
  /// Past this share of waiting, the rest is too small to be told from the error of the samples.
  static constexpr double most_waiting = 0.9;

  /// Workers spin through the serial kernels that follow a region, and would drown their counts.
  [[nodiscard]] bool have_workers_worked(const Counts& totals) const {
    constexpr double fewest_samples = 3;
    constexpr double seconds_for_certain_samples = 0.02;
    const double samples = workers_.activity(totals, Sums::working_samples);
    if (samples + workers_.activity(totals, Sums::waiting_seconds) > 0) {
      return samples >= fewest_samples && workers_.waiting_share(totals) <= most_waiting;
    }
    // So long a time without a sample means that they ran in Linux itself, as page faults do.
    return workers_.activity(totals, Sums::watched_seconds) >= seconds_for_certain_samples;
  }

  void join_workers(Kernel& kernel) const {
    const Counts totals = kernel.counts();
    const bool have_worked = !recipe_.tells_waiting || have_workers_worked(totals);
    const double own_share = own_.waiting_share(totals);
    const double workers_share = workers_.waiting_share(totals);
    for (Batch& batch : kernel.batches) {
      // A kernel in which all threads wait, such as a test of barriers, is described as it is.
      if (have_worked && workers_.has(totals, Sums::seconds)) {
        own_.remove_waiting(batch.counts, own_share, recipe_);
        workers_.remove_waiting(batch.counts, workers_share, recipe_);
        workers_.add_to(own_, batch.counts);
      }
      workers_.erase_from(batch.counts);
    }
  }

  [[nodiscard]] double covered_seconds(const Counts& sums, std::size_t group) const {
    return own_.at(sums, group + Sums::seconds) - own_.at(sums, group + Sums::seconds_missed);
  }

  /// Calls `visit(name, place of its group's sums, place of its own, whether it has a clock)`.
  template <class Visit>
  void for_each_event(Visit visit) const {
    std::size_t base = 0;
    for (const GroupLayout& group : recipe_.layout) {
      for (std::size_t i = 0; i < group.events.size(); ++i) {
        visit(recipe_.prefix + group.events[i], base, base + Sums::first_event + 2 * i,
              group.first_is_clock && i > 0);
      }
      base += Sums::size_of(group);
    }
  }

  /// By event; zero for one that never counted or can't be trusted. A clock is in several groups.
  [[nodiscard]] Counts scale_factors(const Counts& totals) const {
    Counts covered;
    Counts factors;
    Counts spoiled;
    for_each_event([&](const std::string& event, std::size_t group, std::size_t own, bool timed) {
      spoiled[event] += own_.at(totals, own + 1);
      if (timed) spoiled[event] += own_.at(totals, group + Sums::first_event + 1);
      if (own_.has(totals, own)) covered[event] += covered_seconds(totals, group);
      const double factor = ratio_or_zero(own_.at(totals, group + Sums::seconds), covered[event]);
      factors[event] = spoiled[event] > 0 ? 0 : recipe_.scales || factor == 0 ? factor : 1;
    });
    return factors;
  }

  const Recipe& recipe_;
  Sums own_{recipe_, Sums::Threads::own};
  Sums workers_{recipe_, Sums::Threads::workers};
};

}  // namespace akin::detail::counting
