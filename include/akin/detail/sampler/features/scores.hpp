// Computes what one sample adds to each feature of the `sampled` set: a score from 0 to 1.
#pragma once

#include <algorithm>
#include <array>
#include <string_view>

#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/sampler/features/operation_counts.hpp>

namespace akin::detail::sampler {

struct Score {
  std::string_view feature;
  double value;
};

inline auto scores_of(const OperationCounts& counts) {
  const auto share = [](double part, double whole) {
    return whole > 0 ? std::min(part / whole, 1.0) : 0;
  };
  const auto of_operations = [&](double part) { return share(part, counts.operations()); };
  const auto of_accesses = [&](double part) { return share(part, counts.accesses()); };
  const auto waits_for = [&](OperationCounts::Wait cause) {
    return counts.wait == cause ? 1.0 : 0.0;
  };
  return std::array{
      Score{"sampled.loads", of_operations(counts.loads)},
      Score{"sampled.stores", of_operations(counts.stores)},
      Score{"sampled.fp_adds", of_operations(counts.fp_adds)},
      Score{"sampled.fp_multiplies", of_operations(counts.fp_multiplies)},
      Score{"sampled.divides", of_operations(counts.divides)},
      Score{"sampled.roots", of_operations(counts.roots)},
      Score{"sampled.conversions", of_operations(counts.conversions)},
      Score{"sampled.integer_ops", of_operations(counts.integer_ops)},
      Score{"sampled.integer_multiplies", of_operations(counts.integer_multiplies)},
      Score{"sampled.decisions", of_operations(counts.decisions)},
      Score{"sampled.calls", of_operations(counts.calls)},
      Score{"sampled.atomics", of_operations(counts.atomics)},
      Score{"sampled.branches", of_operations(counts.branches)},
      Score{"sampled.vectorised", of_operations(counts.vector_words)},
      Score{"sampled.narrow", of_accesses(counts.narrow)},
      Score{"sampled.strided", of_accesses(counts.strided)},
      Score{"sampled.gathers", of_operations(counts.gathers)},
      Score{"sampled.scatters", of_operations(counts.scatters)},
      Score{"sampled.updates", of_operations(counts.updates)},
      Score{"sampled.subnormals", of_operations(counts.subnormals)},
      Score{"sampled.reuses", share(counts.reuses, counts.reuses + counts.operations())},
      Score{"sampled.chained",
            share(counts.chain_cycles, counts.chain_cycles + counts.operations())},
      Score{"sampled.chasing", of_operations(counts.chain_loads)},
      Score{"sampled.memory_time", waits_for(OperationCounts::Wait::memory)},
      Score{"sampled.divide_time", waits_for(OperationCounts::Wait::divide)},
      Score{"sampled.branch_time", waits_for(OperationCounts::Wait::branch)},
      Score{fresh_byte_samples, counts.fresh_share},
  };
}

}  // namespace akin::detail::sampler
