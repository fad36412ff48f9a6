// Turns the sampler's sums for a kernel into the `estimated` counts.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string>

#include <akin/detail/features/estimates/stalls.hpp>
#include <akin/detail/features/estimates/total.hpp>
#include <akin/detail/features/sets/estimated.hpp>

namespace akin::detail::sampler {

inline constexpr const char* checks_of_core = "sampler.core_checks";
inline constexpr const char* checked_clock_rates = "sampler.clock_rates";
inline constexpr const char* checks_with_core_shared = "sampler.core_shared";
// The clock of the core that reads the samples stands in, for a kernel whose own was never checked.
inline constexpr const char* checks_of_reader = "sampler.reader_checks";
inline constexpr const char* reader_clock_rates = "sampler.reader_clock_rates";

/// The cycles in which a kernel's threads worked. The samples of many short calls are a matter of
/// chance, so the kernel's own time is used wherever it agrees with them.
inline double working_cycles(const Kernel& kernel, const Counts& counts) {
  const double samples = count_or_zero(counts, work_samples);
  const double all_seconds = count_or_zero(counts, sampled_seconds);
  const double chance = ratio_or_zero(2 * all_seconds, std::sqrt(std::max(samples, 0.0)));
  const bool agrees = kernel.calls > samples && std::abs(kernel.seconds - all_seconds) < chance;
  const double checks = count_or_zero(counts, checks_of_core);
  const double clock = checks > 0 ? count_or_zero(counts, checked_clock_rates) / checks
                                  : ratio_or_zero(count_or_zero(counts, reader_clock_rates),
                                                  count_or_zero(counts, checks_of_reader));
  return clock * count_or_zero(counts, work_seconds) *
         (agrees ? ratio_or_zero(kernel.seconds, all_seconds) : 1);
}

/// Another thread on the same core, often another guest's, takes half of its buffers and some of
/// its slots. That slows all but chains and divisions, by a factor of 1.2 to 2. This takes a
/// typical factor off, so that the shares describe the kernel and not its neighbour.
inline double undisturbed_cycles(double cycles_per_instruction, const Counts& counts) {
  constexpr double delay_while_shared = 0.55;
  const double shared = ratio_or_zero(count_or_zero(counts, checks_with_core_shared),
                                      count_or_zero(counts, checks_of_core));
  const double alone = cycles_per_instruction / (1 + delay_while_shared * shared);
  return std::max(alone, std::min(mean_stalls(counts).floor, cycles_per_instruction));
}

/// Other guests also take cache and bandwidth, which no timed loop shows. So the measured cycles go
/// halfway to those that the code suggests, though no further than such noise can explain.
inline double steadied_cycles(double cycles_per_instruction, const Stalls& expected) {
  constexpr double most_down = 1 / 1.5;
  constexpr double most_added = 0.3;
  // A kernel whose chains or divisions explain this share of its cycles has shown that nothing else
  // stalls it, so none are added.
  constexpr double enough = 0.6;
  const double explained = ratio_or_zero(expected.floor - expected.issue, cycles_per_instruction);
  const double most_up = 1 + std::clamp(enough - explained, 0.0, most_added);
  const double halfway = std::sqrt(ratio_or_zero(expected.total(), cycles_per_instruction));
  return cycles_per_instruction * std::clamp(halfway, most_down, most_up);
}

/// Instructions per cycle over the width, flattened at the top, where noise is largest and matters
/// least.
inline double retiring_share(double cycles_per_instruction) {
  return 1 / std::sqrt(std::sqrt(1 + std::pow(slots_per_cycle * cycles_per_instruction, 4)));
}

/// Work goes on while loads are in flight. So a floor that is far below the measured cycles holds
/// nothing back, and this share of it is hidden behind the wait for memory.
inline double hidden_share_of_floor(double floor, double memory) {
  constexpr double binding = 0.9;
  constexpr double slack = 0.55;
  const double looseness = std::clamp((binding - floor) / (binding - slack), 0.0, 1.0);
  return looseness * ratio_or_zero(memory, 1 - floor);
}

/// What isn't retiring goes first to the floor that the code sets, and then to the expected stalls.
inline void add_shares(Counts& counts, double cycles_per_instruction) {
  const double slots = count_or_zero(counts, work_samples);
  const Stalls stalls = mean_stalls(counts);
  const double retiring = retiring_share(cycles_per_instruction);
  const double issue =
      std::clamp(ratio_or_zero(stalls.issue, cycles_per_instruction), retiring, 1.0);
  const double floor =
      std::clamp(ratio_or_zero(stalls.floor, cycles_per_instruction), retiring, 1.0);
  const double scale = ratio_or_zero(1 - floor, stalls.total() - stalls.floor);
  // A miss can take any time, but a few mispredictions can't explain a large loss.
  constexpr double most_times_expected = 12;
  const double branches =
      std::min(scale, ratio_or_zero(most_times_expected, cycles_per_instruction)) * stalls.branches;
  const double accesses = stalls.streams + stalls.scattered;
  const double hidden = hidden_share_of_floor(floor, scale * accesses);
  const double memory = scale * accesses + hidden * (floor - retiring);
  const double core = std::max(1 - retiring - branches - memory, 0.0);
  counts[estimated_slots] = slots;
  counts["estimated.retiring"] = slots * retiring;
  counts["estimated.branch_bound"] = slots * branches;
  counts["estimated.memory_bound"] = slots * memory;
  counts["estimated.core_bound"] = slots * core;
  counts[slots_needed_to_issue] = slots * (issue - hidden * (issue - retiring));
  counts[slots_lost_to_streams] = slots * memory * ratio_or_zero(stalls.streams, accesses);
  counts[slots_lost_to_dependences] =
      slots * ((1 - hidden) * (floor - issue) + scale * stalls.assists);
}

/// Each batch gets its `share` of the totals.
inline void add_rates(Counts& counts, const Total& total, double cycles, double seconds,
                      double share) {
  const auto add_ratio = [&](const char* name, double above, double below) {
    counts[name] = share * above;
    counts[std::string{name} + weight_suffix] = share * below;
  };
  counts[estimated_instructions] = share * total.instructions.value;
  counts[instructions_error] = share * total.instructions.value * total.instructions.error;
  add_ratio(estimated_ipc, total.instructions.value, cycles);
  add_ratio(estimated_flop_rate, total.flops, seconds);
  add_ratio(estimated_byte_rate, total.bytes, seconds);
}

/// Without a count of instructions, the shares rest on the expected stalls alone.
inline void add_estimates(Kernel& kernel) {
  const Counts counts = kernel.counts();
  const double samples = count_or_zero(counts, work_samples);
  const double cycles = working_cycles(kernel, counts);
  const std::optional<Total> total =
      samples >= least_work_samples ? estimate_total(kernel, counts, cycles) : std::nullopt;
  const Stalls expected = mean_stalls(counts);
  const double cycles_per_instruction =
      total ? steadied_cycles(
                  undisturbed_cycles(ratio_or_zero(cycles, total->instructions.value), counts),
                  expected)
            : expected.total();
  for (Batch& batch : kernel.batches) {
    if (find_count(batch.counts, expected_ipc) != nullptr)
      add_shares(batch.counts, cycles_per_instruction);
    if (total)
      add_rates(batch.counts, *total, cycles, kernel.seconds,
                ratio_or_zero(count_or_zero(batch.counts, work_samples), samples));
    keep_keys(batch.counts, [](const std::string& name) { return !starts_with(name, raw_prefix); });
  }
}

}  // namespace akin::detail::sampler
