// Estimates what the code at one sample could lose its cycles to. These are expectations for a
// typical core. Only their proportions are used, since the measured instruction rate says how many
// cycles were really lost.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <utility>

#include <akin/detail/features/estimates/stalls.hpp>
#include <akin/detail/sampler/features/operation_counts.hpp>
#include <akin/detail/sampler/features/scores.hpp>

namespace akin::detail::sampler {

/// Returns the cycles that an access adds, interpolated between its costs in L2, L3 and memory.
/// `level` is on the scale of `sampled.working_set`.
inline double access_cycles(double level, const std::array<double, 3>& in_l2_l3_memory) {
  constexpr std::array<double, 4> levels{0.15, 0.4, 0.8, 0.9};
  const auto [in_l2, in_l3, in_memory] = in_l2_l3_memory;
  const std::array<double, 4> cycles{0, in_l2, in_l3, in_memory};
  if (level <= levels.front()) return 0;
  for (std::size_t i = 1; i < levels.size(); ++i) {
    if (level > levels[i]) continue;
    return cycles[i - 1] +
           (cycles[i] - cycles[i - 1]) * (level - levels[i - 1]) / (levels[i] - levels[i - 1]);
  }
  return in_memory;
}

/// Returns the cycles that the trace needs at the core's issue width or on its busiest ports.
inline double cycles_to_issue(const Trace& trace) {
  double loads = 0, stores = 0, multiplies = 0, adds = 0, jumps = 0;
  const Instruction* previous = trace.steps.back().instruction;
  for (const Step& step : trace.steps) {
    const Instruction& instruction = *step.instruction;
    if (instruction.memory.loads) ++loads;
    if (instruction.memory.stores) ++stores;
    if (instruction.kind == Kind::fp_multiply || instruction.kind == Kind::fp_fused) ++multiplies;
    if (instruction.kind == Kind::fp_add) ++adds;
    if (std::exchange(previous, &instruction)->next() != instruction.address) ++jumps;
  }
  const auto all = static_cast<double>(trace.steps.size());
  return std::max({all / 4.5, loads / 2, stores, multiplies / 2, adds / 2, jumps});
}

/// Returns the cycles for which divisions, square roots and atomic operations block their units.
inline double cycles_of_slow_instructions(const Trace& trace) {
  double cycles = 0;
  for (const Step& step : trace.steps) {
    const Instruction& instruction = *step.instruction;
    if (instruction.kind == Kind::divide) cycles += instruction.uses_vectors() ? 4.5 : 8;
    if (instruction.kind == Kind::root) cycles += 8;
    if (instruction.atomic) cycles += 18;
  }
  return cycles;
}

/// Returns the expected stalls per instruction. A sample lands just after the instruction that
/// stalled, so memory is blamed only at samples that follow an access or a branch on loaded data.
/// After a misprediction, samples land anywhere.
inline Stalls expected_stalls(const Trace& trace, const OperationCounts& counts, double level) {
  constexpr double per_direction_change = 70;  // cycles for about three mispredictions
  constexpr double per_subnormal = 30;
  constexpr std::array<double, 3> serial_load_cycles{8, 40, 250};
  constexpr double per_contended_atomic = 20;
  const double each = 1 / static_cast<double>(trace.steps.size());
  const double chain = trace.is_cycle ? counts.chain_cycles_with_counters : 0;
  // Nothing overlaps with a load that decides a mispredicted branch, as in a binary search.
  const double deciding_loads = std::min(counts.gathers, 3 * counts.direction_changes);
  const double serial_loads = std::max(counts.chain_loads, deciding_loads);
  Stalls stalls;
  stalls.issue = each * cycles_to_issue(trace);
  stalls.floor = std::max({stalls.issue, each * chain, each * cycles_of_slow_instructions(trace)});
  stalls.branches = each * counts.direction_changes * per_direction_change;
  stalls.assists = each * counts.subnormals * per_subnormal;
  if (trace.is_cycle && trace.steps.back().instruction->atomic) {
    stalls.scattered = each * counts.atomics * per_contended_atomic;
  }
  if (trace.steps.front().instruction->kind == Kind::block_move) {
    // The cost is huge, since one such instruction may move any amount.
    constexpr double per_block_move = 1e6;
    stalls.streams = per_block_move;
  } else if (counts.wait == OperationCounts::Wait::memory && counts.awaits_stream) {
    stalls.streams = each * counts.accesses() * access_cycles(level, {0.12, 0.5, 1.5});
    // A store that misses draws no sample itself, but fills the buffers that the stream needs.
    stalls.scattered += each * counts.nonsequential_stores * access_cycles(level, {2, 10, 30});
  } else if (counts.wait == OperationCounts::Wait::memory) {
    const double overlapped = std::max(counts.gathers + counts.scatters + counts.strided, 1.0);
    stalls.scattered += each * (overlapped * access_cycles(level, {2, 10, 30}) +
                                serial_loads * access_cycles(level, serial_load_cycles));
  } else if (counts.wait == OperationCounts::Wait::branch) {
    stalls.scattered += each * deciding_loads * access_cycles(level, serial_load_cycles);
  }
  return stalls;
}

inline auto scores_of(const Stalls& stalls) {
  const double ipc = 1 / stalls.total();
  return std::array{Score{expected_ipc, ipc},
                    Score{issue_share, ipc * stalls.issue},
                    Score{floor_share, ipc * stalls.floor},
                    Score{branch_share, ipc * stalls.branches},
                    Score{stream_share, ipc * stalls.streams},
                    Score{scattered_share, ipc * stalls.scattered},
                    Score{assist_share, ipc * stalls.assists}};
}

}  // namespace akin::detail::sampler
