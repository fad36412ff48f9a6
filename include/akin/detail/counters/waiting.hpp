// Tells a thread's waiting in OpenMP's runtime from its work. A thread that spins at a barrier
// keeps its counters as busy as one that computes.
#pragma once

#include <algorithm>
#include <atomic>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/counters/meter.hpp>

namespace akin::detail::counting {

/// What the samples of a lap found.
struct Activity {
  double working_seconds = 0;
  double waiting_seconds = 0;
  double working_samples = 0;
  bool is_watched = false;

  /// Whether the samples show that the whole lap was spent waiting.
  [[nodiscard]] bool is_all_waiting(const Lap& lap) const {
    constexpr double shortest_seconds = 0.003;
    return working_samples == 0 && waiting_seconds >= shortest_seconds &&
           waiting_seconds >= lap.front().seconds / 2;
  }
};

/// Samples where one thread is.
class Watch {
 public:
  virtual ~Watch() = default;

  /// Since the last call.
  virtual Activity take(const OpenMpRuntime& runtime) = 0;
};

/// What waiting looks like to the counters, learnt from laps that held nothing else.
class SpinLoop {
 public:
  explicit SpinLoop(const Layout& layout) {
    for (const GroupLayout& group : layout) sums_.emplace_back(group.events.size());
  }

  void learn(const Lap& lap) noexcept {
    for (std::size_t group = 0; group < lap.size(); ++group) {
      const auto& counts = lap[group].counts;
      if (lap[group].counted_seconds == 0) continue;
      if (std::any_of(counts.begin(), counts.end(), is_impossible)) continue;
      for (std::size_t i = 0; i < counts.size(); ++i) sums_[group][i] += counts[i];
    }
  }

  /// As `Recipe::spin_rates` has them.
  [[nodiscard]] std::vector<std::vector<double>> rates() const {
    std::vector<std::vector<double>> all(sums_.size());
    for (std::size_t group = 0; group < sums_.size(); ++group) {
      const auto clock = static_cast<double>(sums_[group].front());
      for (std::size_t i = 0; clock > 0 && i < sums_[group].size(); ++i)
        all[group].push_back(static_cast<double>(sums_[group][i]) / clock);
    }
    return all;
  }

 private:
  std::vector<std::vector<std::atomic<std::uint64_t>>> sums_;
};

}  // namespace akin::detail::counting
