// Books laps to kernels, and turns those sums into the events of a profile.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

#include <akin/backends/counting/meter.hpp>
#include <akin/collect/backend.hpp>
#include <akin/model/event_counts.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::counting {

class Books {
 public:
  /// Without `scales`, a total is what was counted, and not scaled up to the kernel's whole time.
  [[gnu::cold]] Books(std::string_view source, const Layout& layout, bool scales,
                      Counters& counters)
      : prefix_{suffixed(source, ".")}, layout_{layout}, scales_{scales} {
    first_counter_ = counters.names().size();
    for (const GroupLayout& group : layout) {
      for (std::size_t i = 0; i < first_event + 2 * group.events.size(); ++i) {
        names_.push_back(fmt::format("{}#{}", prefix_, names_.size()));
        counters.declare(names_.back());
      }
    }
  }

  [[nodiscard]] const Layout& layout() const { return layout_; }

  /// The lap stands for `weight` stretches.
  void book(const Account& account, const Lap& lap, double weight) const noexcept {
    std::size_t base = first_counter_;
    const auto add = [&](std::size_t sum, double amount) {
      account.add(Counter{base + sum}, amount);
    };
    for (const GroupLap& group : lap) {
      add(seconds, weight * group.seconds);
      // In the usual case of a whole lap that stands for itself, these two have nothing to add.
      const double missed = group.seconds - group.counted_seconds;
      if (missed > 0) add(seconds_missed, weight * missed);
      if (weight > 1) add(seconds_inferred, (weight - 1) * group.counted_seconds);
      for (std::size_t i = 0; group.counted_seconds > 0 && i < group.counts.size(); ++i) {
        const std::uint64_t count = group.counts[i];
        if (is_impossible(count)) {
          add(first_event + 2 * i + 1, 1);
        } else {
          add(first_event + 2 * i, weight * static_cast<double>(count));
        }
      }
      base += first_event + 2 * group.counts.size();
    }
  }

  /// A group is scaled once, by its times over all of the kernel's calls and threads: a short call
  /// sees only the group whose turn it is.
  [[gnu::cold]] void finish(Kernel& kernel) const {
    const Counts totals = kernel.counts();
    if (find_count(totals, names_.front()) == nullptr) return;
    const Counts factors = scale_factors(totals);
    for (Batch& batch : kernel.batches) {
      Counts& counts = batch.counts;
      const Counts sums = counts;
      for (const std::string& name : names_) counts.erase(name);
      if (find_count(sums, names_.front()) == nullptr) continue;
      counts[prefix_ + "seconds"] = sum(sums, seconds);
      for_each_event([&](const std::string& event, std::size_t group, std::size_t own, bool timed) {
        counts[suffixed(event, counted_suffix)] +=
            std::max(0.0, covered_seconds(sums, group) - sum(sums, group + seconds_inferred));
        if (sum(sums, own + 1) > 0)
          counts[suffixed(event, impossible_suffix)] += sum(sums, own + 1);
        const double factor = count_or_zero(factors, event);
        if (factor == 0) return;
        counts[event] += factor * sum(sums, own);
        if (timed) counts[suffixed(event, clock_suffix)] = factor * sum(sums, group + first_event);
      });
    }
  }

 private:
  /// A group's sums. Then come two for each event: its count, and its impossible readings.
  enum : std::size_t { seconds, seconds_missed, seconds_inferred, first_event };

  [[nodiscard]] double sum(const Counts& sums, std::size_t place) const {
    return count_or_zero(sums, names_[place]);
  }

  [[nodiscard]] double covered_seconds(const Counts& sums, std::size_t group) const {
    return sum(sums, group + seconds) - sum(sums, group + seconds_missed);
  }

  /// Calls `visit(name, place of its group's sums, place of its own, whether it has a clock)`.
  template <class Visit>
  void for_each_event(Visit visit) const {
    std::size_t base = 0;
    for (const GroupLayout& group : layout_) {
      for (std::size_t i = 0; i < group.events.size(); ++i) {
        visit(prefix_ + group.events[i], base, base + first_event + 2 * i,
              group.first_is_clock && i > 0);
      }
      base += first_event + 2 * group.events.size();
    }
  }

  /// By event; zero for one that never counted or can't be trusted. A clock is in several groups.
  [[nodiscard, gnu::cold]] Counts scale_factors(const Counts& totals) const {
    Counts covered;
    Counts factors;
    Counts spoiled;
    for_each_event([&](const std::string& event, std::size_t group, std::size_t own, bool timed) {
      spoiled[event] += sum(totals, own + 1) + (timed ? sum(totals, group + first_event + 1) : 0);
      if (find_count(totals, names_[own]) != nullptr)
        covered[event] += covered_seconds(totals, group);
      const double factor = ratio_or_zero(sum(totals, group + seconds), covered[event]);
      factors[event] = spoiled[event] > 0 ? 0 : scales_ || factor == 0 ? factor : 1;
    });
    return factors;
  }

  std::string prefix_;
  Layout layout_;
  bool scales_;
  std::size_t first_counter_ = 0;
  std::vector<std::string> names_;  // of the sums, until `finish` replaces them
};

}  // namespace akin::detail::counting
