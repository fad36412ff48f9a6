// What one sample adds to each feature of the `sampled` set: a number from 0 to 1.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/sampler/features/tally.hpp>

namespace akin::detail::sampler {

struct Score {
  std::string_view feature;
  double value;
};

inline auto scores_of(const Tally& tally) {
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::min(part / whole, 1.0) : 0;
  };
  const auto of_operations = [&](double part) { return share(part, tally.operations()); };
  const auto of_accesses = [&](double part) { return share(part, tally.accesses()); };
  const auto waits_for = [&](Tally::Wait cause) { return tally.wait == cause ? 1.0 : 0.0; };
  return std::array{
      Score{"sampled.loads", of_operations(tally.loads)},
      Score{"sampled.stores", of_operations(tally.stores)},
      Score{"sampled.fp_adds", of_operations(tally.fp_adds)},
      Score{"sampled.fp_multiplies", of_operations(tally.fp_multiplies)},
      Score{"sampled.divides", of_operations(tally.divides)},
      Score{"sampled.roots", of_operations(tally.roots)},
      Score{"sampled.conversions", of_operations(tally.conversions)},
      Score{"sampled.integer_ops", of_operations(tally.integer_ops)},
      Score{"sampled.integer_multiplies", of_operations(tally.integer_multiplies)},
      Score{"sampled.decisions", of_operations(tally.decisions)},
      Score{"sampled.calls", of_operations(tally.calls)},
      Score{"sampled.atomics", of_operations(tally.atomics)},
      Score{"sampled.branches", of_operations(tally.branches)},
      Score{"sampled.vectorised", of_operations(tally.vector_words)},
      Score{"sampled.narrow", of_accesses(tally.narrow)},
      Score{"sampled.strided", of_accesses(tally.strided)},
      Score{"sampled.gathers", of_operations(tally.gathers)},
      Score{"sampled.scatters", of_operations(tally.scatters)},
      Score{"sampled.updates", of_operations(tally.updates)},
      Score{"sampled.subnormals", of_operations(tally.subnormals)},
      Score{"sampled.reuses", share(tally.reuses, tally.reuses + tally.operations())},
      Score{"sampled.chained", share(tally.chain_cycles, tally.chain_cycles + tally.operations())},
      Score{"sampled.chasing", of_operations(tally.chain_loads)},
      Score{"sampled.memory_time", waits_for(Tally::Wait::memory)},
      Score{"sampled.divide_time", waits_for(Tally::Wait::divide)},
      Score{"sampled.branch_time", waits_for(Tally::Wait::branch)},
      Score{fresh_byte_samples, tally.fresh_share},
  };
}

}  // namespace akin::detail::sampler
