// The state that the `KernelMeter`s of all kernels share.
#pragma once

#include <array>
#include <cstddef>
#include <cstdint>
#include <limits>

#include <akin/collect/backend.hpp>
#include <akin/detail/features/estimates/total.hpp>
#include <akin/detail/sampler/estimates/budget.hpp>
#include <akin/detail/sampler/estimates/hold_budget.hpp>
#include <akin/detail/sampler/estimates/thread_hold.hpp>

namespace akin::detail::sampler {

/// The ledger's counters for the readings of calls and of pairs.
struct RateCounters {
  using Sums = std::array<Counter, Readings::sum_count>;

  explicit RateCounters(Counters& counters) : paired{counters.declare(paired_samples)} {
    for (std::size_t i = 0; i < Readings::sum_count; ++i) {
      calls[i] = counters.declare(reading_name(call_readings, i));
      pairs[i] = counters.declare(reading_name(pair_readings, i));
    }
  }

  /// Declares the counters that only unmodified programs need.
  void declare_bursts(Counters& counters) {
    begun_bursts = counters.declare(bursts_begun);
    paired_bursts = counters.declare(bursts_paired);
    for (std::size_t i = 0; i < Readings::sum_count; ++i)
      bursts[i] = counters.declare(reading_name(burst_readings, i));
  }

  Counter paired;
  Counter begun_bursts{}, paired_bursts{};
  Sums calls{}, pairs{}, bursts{};
};

struct MeterTools {
  MeterTools(CodeCache& cache, const RateCounters& declared) : counters{declared}, counter{cache} {}

  std::uint64_t new_seed() { return random.below(std::numeric_limits<std::uint64_t>::max()); }

  RateCounters counters;
  WorkCounter counter;
  Budget budget;
  Clock clock;
  Random random;
  EngineHandle engine_handle;
  ProcessHoldBudget holds;
};

}  // namespace akin::detail::sampler
