// Turns the raw sums of a back end that counts events into the event totals of a profile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>

#include <akin/detail/features/event_counts.hpp>
#include <akin/detail/features/events/sums.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::counting {

/// Converts the raw sums of one back end. It keeps a reference to its constructor's argument.
class EventTotals {
 public:
  explicit EventTotals(const SumsFormat& sums_format) : sums_format_{sums_format} {}

  /// Replaces the kernel's raw sums by event totals. Each group is scaled once, by its times over
  /// all calls and threads, because with multiplexing a short call sees only one group.
  void finish(Kernel& kernel) const {
    add_workers(kernel);
    const Counts totals = kernel.counts();
    if (!own_.has(totals, Sums::seconds)) return;
    const Counts factors = scale_factors(totals);
    for (Batch& batch : kernel.batches) {
      Counts& counts = batch.counts;
      const Counts sums = counts;
      own_.erase_from(counts);
      if (!own_.has(sums, Sums::seconds)) continue;
      counts[sums_format_.prefix + "seconds"] = own_.at(sums, Sums::seconds);
      for_each_event([&](const std::string& event, std::size_t group, std::size_t own,
                         bool has_clock) {
        counts[suffixed(event, counted_suffix)] += std::max(
            0.0, covered_seconds(sums, group) - own_.at(sums, group + Sums::seconds_inferred));
        const double impossible = own_.at(sums, own + 1);
        if (impossible > 0) counts[suffixed(event, impossible_suffix)] += impossible;
        const double factor = count_or_zero(factors, event);
        if (factor == 0) return;
        counts[event] += factor * own_.at(sums, own);
        if (!has_clock) return;
        counts[suffixed(event, clock_suffix)] = factor * own_.at(sums, group + Sums::first_event);
      });
    }
  }

 private:
  /// If workers wait for more than this share of their time, their work can't be told from sampling
  /// error.
  static constexpr double most_waiting = 0.9;

  /// Returns whether the OpenMP workers did real work. They spin through the serial kernels that
  /// follow a parallel region, and their counts would swamp those of such a kernel.
  [[nodiscard]] bool have_workers_worked(const Counts& totals) const {
    constexpr double fewest_samples = 3;
    constexpr double seconds_for_certain_samples = 0.02;
    const double samples = workers_.activity(totals, Sums::working_samples);
    if (samples + workers_.activity(totals, Sums::waiting_seconds) > 0) {
      return samples >= fewest_samples && workers_.waiting_share(totals) <= most_waiting;
    }
    // So long a time without a sample means that the workers ran inside Linux, as in page faults.
    return workers_.activity(totals, Sums::watched_seconds) >= seconds_for_certain_samples;
  }

  /// Adds the workers' sums to those of the scope's own threads, without the waiting of either.
  void add_workers(Kernel& kernel) const {
    const Counts totals = kernel.counts();
    const bool have_worked = !sums_format_.tells_waiting || have_workers_worked(totals);
    const double own_share = own_.waiting_share(totals);
    const double workers_share = workers_.waiting_share(totals);
    for (Batch& batch : kernel.batches) {
      // If no worker worked, the waiting stays in, so that a kernel such as a test of barriers is
      // described as it is.
      if (have_worked && workers_.has(totals, Sums::seconds)) {
        own_.remove_waiting(batch.counts, own_share, sums_format_);
        workers_.remove_waiting(batch.counts, workers_share, sums_format_);
        workers_.add_to(own_, batch.counts);
      }
      workers_.erase_from(batch.counts);
    }
  }

  [[nodiscard]] double covered_seconds(const Counts& sums, std::size_t group) const {
    return own_.at(sums, group + Sums::seconds) - own_.at(sums, group + Sums::seconds_missed);
  }

  /// Calls `visit(name, index of the group's sums, index of the event's sums, has a clock)` for
  /// each event.
  template <class Visit>
  void for_each_event(Visit visit) const {
    std::size_t base = 0;
    for (const GroupLayout& group : sums_format_.layout) {
      for (std::size_t i = 0; i < group.events.size(); ++i) {
        visit(sums_format_.prefix + group.events[i], base, base + Sums::first_event + 2 * i,
              group.first_is_clock && i > 0);
      }
      base += Sums::size_of(group);
    }
  }

  /// Returns the factor that scales each event to the kernel's whole time, or zero for an event
  /// that was never counted or can't be trusted. A clock event occurs in several groups, whose
  /// times add up.
  [[nodiscard]] Counts scale_factors(const Counts& totals) const {
    Counts covered;
    Counts factors;
    Counts impossible;
    for_each_event([&](const std::string& event, std::size_t group, std::size_t own,
                       bool has_clock) {
      impossible[event] += own_.at(totals, own + 1);
      if (has_clock) impossible[event] += own_.at(totals, group + Sums::first_event + 1);
      if (own_.has(totals, own)) covered[event] += covered_seconds(totals, group);
      const double factor = ratio_or_zero(own_.at(totals, group + Sums::seconds), covered[event]);
      const bool is_usable = impossible[event] <= 0 && factor != 0;
      const double scale = sums_format_.scales ? factor : 1;
      factors[event] = is_usable ? scale : 0;
    });
    return factors;
  }

  const SumsFormat& sums_format_;
  Sums own_{sums_format_, Sums::Threads::own};
  Sums workers_{sums_format_, Sums::Threads::workers};
};

}  // namespace akin::detail::counting
