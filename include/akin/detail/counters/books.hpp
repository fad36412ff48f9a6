// Books laps to kernels.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <utility>

#include <akin/collect/backend.hpp>
#include <akin/detail/counters/waiting.hpp>
#include <akin/detail/features/events/sums.hpp>

namespace akin::detail::counting {

class Books {
 public:
  Books(Recipe recipe, Counters& counters)
      : recipe_{std::move(recipe)},
        own_{declare(Sums::Threads::own, counters)},
        workers_{declare(Sums::Threads::workers, counters)},
        spin_loop_{recipe_.layout} {}

  Books(const Books&) = delete;
  Books& operator=(const Books&) = delete;

  [[nodiscard]] const Layout& layout() const { return recipe_.layout; }

  [[nodiscard]] Recipe recipe() const {
    Recipe now = recipe_;
    now.spin_rates = spin_loop_.rates();
    return now;
  }

  /// The lap stands for `weight` stretches.
  void book(const Account& account, const Lap& lap, const Activity& activity,
            double weight) const noexcept {
    add_lap(own_, account, lap, activity, weight);
  }

  /// For a worker of the thread that has the scope.
  void book_worker(const Account& account, const Lap& lap, const Activity& activity,
                   double weight) noexcept {
    if (activity.is_all_waiting(lap)) {
      spin_loop_.learn(lap);
    } else if (weight > 0 && lap.front().seconds > 0) {
      add_lap(workers_, account, lap, activity, weight);
    }
  }

 private:
  /// Returns the first of the counters.
  std::size_t declare(Sums::Threads threads, Counters& counters) const {
    const std::size_t first = counters.names().size();
    const Sums sums{recipe_, threads};
    for (const std::string& name : sums.names()) counters.declare(name);
    return first;
  }

  static void add_lap(std::size_t base, const Account& account, const Lap& lap,
                      const Activity& activity, double weight) noexcept {
    const auto add = [&](std::size_t sum, double amount) {
      account.add(Counter{base + sum}, amount);
    };
    for (const GroupLap& group : lap) {
      add(Sums::seconds, weight * group.seconds);
      // In the usual case of a whole lap that stands for itself, these two have nothing to add.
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
    if (activity.is_watched) add(Sums::watched_seconds, lap.front().seconds);
    if (activity.waiting_seconds > 0) add(Sums::waiting_seconds, weight * activity.waiting_seconds);
    if (activity.working_samples == 0) return;
    add(Sums::working_seconds, weight * activity.working_seconds);
    add(Sums::working_samples, activity.working_samples);
  }

  Recipe recipe_;
  std::size_t own_;  // the first counter of the threads that have the scope
  std::size_t workers_;
  SpinLoop spin_loop_;
};

}  // namespace akin::detail::counting
