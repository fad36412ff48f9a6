// What counting has learnt about one kernel on one thread. A reset of the profile makes it void.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <akin/backends/sampler/rate/budget.hpp>
#include <akin/backends/sampler/rate/rewrite_check.hpp>
#include <akin/backends/sampler/rate/total.hpp>

namespace akin::detail::sampler {

struct KernelHistory {
  /// The steps that the next attempt may take, or zero if it has to wait.
  [[nodiscard]] std::uint64_t steps_for(const Attempts& attempts, const Budget& budget) const {
    constexpr std::size_t least_samples = 4;
    return samples >= least_samples ? budget.steps_for(attempts, seconds, error()) : 0;
  }

  /// Of the better way of counting so far.
  [[nodiscard]] double error() const {
    const Readings& rates = pairs.readings;
    const double paired = rates.sums[Readings::samples] + pairs.waiting_samples;
    return std::min(calls.readings.instructions_per_stretch().error,
                    rates.instructions_per_second().error + doubt_of_pairs(rates, paired, weight));
  }

  double seconds = 0;
  std::size_t samples = 0;
  double weight = 0;            // of those samples
  std::vector<Address> places;  // where some of them were taken
  std::size_t loops_noted = 0;
  std::vector<RunningLoop> loops;

  Attempts calls, pairs;
  Attempts repeats;  // of walks, for the check of rewriting
  RewriteCheck rewriting;
  bool has_dropped_late_readings = false;
  std::vector<Readings> unconfirmed;
  double missed = 0;
  double in_unmet_loops = 0;  // the part of that which pairs miss too

  bool calls_differ = false;
  std::size_t calls_watched = 0;
  // These three are of the last call that was watched.
  double last_call_seconds = 0;
  std::uint64_t last_call_number = 0;
  double seconds_at_last_call = 0;
};

}  // namespace akin::detail::sampler
