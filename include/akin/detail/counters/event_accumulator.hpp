// Adds the deltas that were read from counters to the sums of their kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <akin/collect/backend.hpp>
#include <akin/detail/counters/waiting.hpp>
#include <akin/detail/features/events/sums.hpp>

namespace akin::detail::counting {

class EventAccumulator {
 public:
  EventAccumulator(SumsFormat sums_format, Counters& counters)
      : sums_format_{std::move(sums_format)},
        own_{declare(Sums::Threads::own, counters)},
        workers_{declare(Sums::Threads::workers, counters)},
        spin_rates_{sums_format_.layout} {}

  EventAccumulator(const EventAccumulator&) = delete;
  EventAccumulator& operator=(const EventAccumulator&) = delete;

  [[nodiscard]] const Layout& layout() const { return sums_format_.layout; }

  [[nodiscard]] SumsFormat sums_format() const {
    SumsFormat now = sums_format_;
    now.spin_rates = spin_rates_.rates();
    return now;
  }

  /// Adds a delta of the thread that has the scope, scaled by the number of intervals that it
  /// represents.
  void add_own(const Account& account, const CounterDelta& delta, const Activity& activity,
               double weight) const noexcept {
    add_delta(own_, account, delta, activity, weight);
  }

  /// Adds a delta of one of that thread's OpenMP workers. If the worker only waited, the delta goes
  /// to the spin rates instead.
  void add_worker(const Account& account, const CounterDelta& delta, const Activity& activity,
                  double weight) noexcept {
    if (activity.is_all_waiting(delta)) {
      spin_rates_.learn(delta);
    } else if (weight > 0 && delta.front().seconds > 0) {
      add_delta(workers_, account, delta, activity, weight);
    }
  }

 private:
  /// Declares the sums of one kind of thread, and returns the index of the first counter.
  std::size_t declare(Sums::Threads threads, Counters& counters) const {
    const std::size_t first = counters.names().size();
    const Sums sums{sums_format_, threads};
    for (const std::string& name : sums.names()) counters.declare(name);
    return first;
  }

  static void add_delta(std::size_t base, const Account& account, const CounterDelta& delta,
                        const Activity& activity, double weight) noexcept {
    const auto add = [&](std::size_t sum, double amount) {
      account.add(Counter{base + sum}, amount);
    };
    for (const GroupDelta& group : delta) {
      add(Sums::seconds, weight * group.seconds);
      // These two are zero in the usual case, where the group counted all the time and the weight
      // is 1.
      const double missed = group.seconds - group.counted_seconds;
      if (missed > 0) add(Sums::seconds_missed, weight * missed);
      if (weight > 1) add(Sums::seconds_inferred, (weight - 1) * group.counted_seconds);
      for (std::size_t i = 0; group.counted_seconds > 0 && i < group.counts.size(); ++i) {
        const std::uint64_t count = group.counts[i];
        if (is_impossible(count)) {
          add(Sums::first_event + 2 * i + 1, 1);
        } else {
          add(Sums::first_event + 2 * i, weight * static_cast<double>(count));
        }
      }
      base += Sums::first_event + 2 * group.counts.size();
    }
    if (activity.is_sampled) add(Sums::watched_seconds, delta.front().seconds);
    if (activity.waiting_seconds > 0) add(Sums::waiting_seconds, weight * activity.waiting_seconds);
    if (activity.working_samples == 0) return;
    add(Sums::working_seconds, weight * activity.working_seconds);
    add(Sums::working_samples, activity.working_samples);
  }

  SumsFormat sums_format_;
  std::size_t own_;  // the first counter of the threads that have the scope
  std::size_t workers_;
  SpinRates spin_rates_;
};

}  // namespace akin::detail::counting
