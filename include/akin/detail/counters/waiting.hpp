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

/// What the instruction-pointer samples found between two readings.
struct Activity {
  double working_seconds = 0;
  double waiting_seconds = 0;
  double working_samples = 0;
  bool is_sampled = false;

  /// Whether the samples show that the thread only waited.
  [[nodiscard]] bool is_all_waiting(const CounterDelta& delta) const {
    constexpr double shortest_seconds = 0.003;
    return working_samples == 0 && waiting_seconds >= shortest_seconds &&
           waiting_seconds >= delta.front().seconds / 2;
  }
};

/// Samples whether one thread is in OpenMP's runtime, and so waits.
class WaitSampler {
 public:
  virtual ~WaitSampler() = default;

  /// Returns what the samples have found since the last call.
  virtual Activity take(const OpenMpRuntime& runtime) = 0;
};

/// The event rates of a thread that spins, learnt from deltas in which a worker only waited.
class SpinRates {
 public:
  explicit SpinRates(const Layout& layout) {
    for (const GroupLayout& group : layout) sums_.emplace_back(group.events.size());
  }

  void learn(const CounterDelta& delta) noexcept {
    for (std::size_t group = 0; group < delta.size(); ++group) {
      const auto& counts = delta[group].counts;
      if (delta[group].counted_seconds == 0) continue;
      if (std::any_of(counts.begin(), counts.end(), is_impossible)) continue;
      for (std::size_t i = 0; i < counts.size(); ++i) sums_[group][i] += counts[i];
    }
  }

  /// Each event's count relative to its group's first event, as in `SumsFormat::spin_rates`.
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
