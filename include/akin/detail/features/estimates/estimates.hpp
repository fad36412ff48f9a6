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

// The sampler now and then measures the core that a kernel runs on. These counts are the number of
// such checks, the sum of the clock rates found, and the checks that found the core shared.
inline constexpr const char* checks_of_core = "sampler.core_checks";
inline constexpr const char* checked_clock_rates = "sampler.clock_rates";
inline constexpr const char* checks_with_core_shared = "sampler.core_shared";
// The same for the core of the thread that reads the samples. Its clock rate is used for a kernel
// whose own core was never checked.
inline constexpr const char* checks_of_reader = "sampler.reader_checks";
inline constexpr const char* reader_clock_rates = "sampler.reader_clock_rates";

/// Returns the cycles in which a kernel's threads worked. How many samples fall into many short
/// calls is a matter of chance, so the kernel's measured time is used if it agrees with the samples
/// to within that chance.
inline double working_cycles(const Kernel& kernel, const Counts& counts) {
  const double samples = count_or_zero(counts, work_samples);
  const double all_seconds = count_or_zero(counts, sampled_seconds);
  const double chance = ratio_or_zero(2 * all_seconds, std::sqrt(std::max(samples, 0.0)));
  const bool agrees = kernel.calls > samples && std::abs(kernel.seconds - all_seconds) < chance;
  const double checks = count_or_zero(counts, checks_of_core);
  const double clock = checks > 0 ? count_or_zero(counts, checked_clock_rates) / checks
                                  : ratio_or_zero(count_or_zero(counts, reader_clock_rates),
                                                  count_or_zero(counts, checks_of_reader));
  const double correction = agrees ? ratio_or_zero(kernel.seconds, all_seconds) : 1;
  return clock * count_or_zero(counts, work_seconds) * correction;
}

/// Returns the cycles per instruction that the kernel would take with the core to itself. An SMT
/// sibling, often another virtual machine's, takes half of the core's buffers and some of its
/// slots. That slows everything but dependence chains and divisions by a factor of 1.2 to 2, so a
/// typical factor is divided out.
inline double unshared_core_cycles(double cycles_per_instruction, const Counts& counts) {
  constexpr double delay_while_shared = 0.55;
  const double shared = ratio_or_zero(count_or_zero(counts, checks_with_core_shared),
                                      count_or_zero(counts, checks_of_core));
  const double alone = cycles_per_instruction / (1 + delay_while_shared * shared);
  return std::max(alone, std::min(mean_stalls(counts).floor, cycles_per_instruction));
}

/// Moves the measured cycles per instruction halfway to those that the code predicts, but no
/// further than noise can explain. The noise is that of other virtual machines, which take cache
/// and bandwidth in ways that the checks of the core don't detect.
inline double denoised_cycles(double cycles_per_instruction, const Stalls& expected) {
  constexpr double most_down = 1 / 1.5;
  constexpr double most_added = 0.3;
  // If dependence chains or divisions explain this share of the measured cycles, nothing else
  // stalls the kernel, so no cycles are added.
  constexpr double enough = 0.6;
  const double explained = ratio_or_zero(expected.floor - expected.issue, cycles_per_instruction);
  const double most_up = 1 + std::clamp(enough - explained, 0.0, most_added);
  const double halfway = std::sqrt(ratio_or_zero(expected.total(), cycles_per_instruction));
  return cycles_per_instruction * std::clamp(halfway, most_down, most_up);
}

/// Returns the measured cycles per instruction, corrected for other load on the machine.
inline double corrected_cycles(double measured, const Counts& counts) {
  Stalls expected = mean_stalls(counts);
  // If the core was never checked, the measurement may already include a busy sibling's delay. So
  // no cycles are added for mispredictions that it doesn't show.
  if (count_or_zero(counts, checks_of_core) <= 0)
    expected.branches =
        std::clamp(measured - expected.total_if_predicted(), 0.0, expected.branches);
  return denoised_cycles(unshared_core_cycles(measured, counts), expected);
}

/// Returns the likely cycles per instruction of code whose instructions could not be counted. A
/// core may learn any pattern of branches or none of it, so this lies midway between those cases.
inline double cycles_without_count(const Stalls& expected) {
  return std::sqrt(expected.total() * expected.total_if_predicted());
}

/// Returns the instructions per cycle divided by the core's width. The curve flattens towards 1,
/// where noise is largest and matters least.
inline double retiring_share(double cycles_per_instruction) {
  return 1 / std::sqrt(std::sqrt(1 + std::pow(slots_per_cycle * cycles_per_instruction, 4)));
}

/// Returns the share of the floor (the cycles needed with perfect caches) that is hidden behind the
/// wait for memory. A core computes while loads are in flight, so a floor far below the measured
/// cycles limits nothing. Both arguments are shares of the measured cycles.
inline double hidden_share_of_floor(double floor, double memory) {
  constexpr double binding = 0.9;
  constexpr double slack = 0.55;
  const double looseness = std::clamp((binding - floor) / (binding - slack), 0.0, 1.0);
  return looseness * ratio_or_zero(memory, 1 - floor);
}

/// Adds the estimated top-down shares. Slots that don't retire go first to the floor that the code
/// sets, and the rest to the expected stalls, in proportion.
inline void add_shares(Counts& counts, double cycles_per_instruction) {
  const double slots = count_or_zero(counts, work_samples);
  const Stalls stalls = mean_stalls(counts);
  const double retiring = retiring_share(cycles_per_instruction);
  const double issue =
      std::clamp(ratio_or_zero(stalls.issue, cycles_per_instruction), retiring, 1.0);
  const double floor =
      std::clamp(ratio_or_zero(stalls.floor, cycles_per_instruction), retiring, 1.0);
  const double scale = ratio_or_zero(1 - floor, stalls.total() - stalls.floor);
  // A cache miss can take any time, but a few mispredictions can't explain a large loss, so their
  // part is capped.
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

/// Gives one batch its `share` of the kernel's instructions, and of the counts behind its rates.
inline void add_rates(Counts& counts, const Total& total, double cycles, double seconds,
                      double share) {
  const auto add_ratio = [&](const char* name, double numerator, double denominator) {
    counts[name] = share * numerator;
    counts[std::string{name} + weight_suffix] = share * denominator;
  };
  counts[estimated_instructions] = share * total.instructions.value;
  counts[instructions_error] = share * total.instructions.value * total.instructions.error;
  add_ratio(estimated_ipc, total.instructions.value, cycles);
  add_ratio(estimated_flop_rate, total.flops, seconds);
  add_ratio(estimated_byte_rate, total.bytes, seconds);
}

/// Replaces the sampler's raw sums by the `estimated` counts. If the instructions could not be
/// counted, the shares rest on the expected stalls alone.
inline void add_estimates(Kernel& kernel) {
  const Counts counts = kernel.counts();
  const double samples = count_or_zero(counts, work_samples);
  const double cycles = working_cycles(kernel, counts);
  const std::optional<Total> total =
      samples >= least_work_samples ? estimate_total(kernel, counts, cycles) : std::nullopt;
  double cycles_per_instruction = cycles_without_count(mean_stalls(counts));
  if (total) {
    const double measured = ratio_or_zero(cycles, total->instructions.value);
    cycles_per_instruction = corrected_cycles(measured, counts);
    for (Batch& batch : kernel.batches) {
      const double share = ratio_or_zero(count_or_zero(batch.counts, work_samples), samples);
      add_rates(batch.counts, *total, cycles, kernel.seconds, share);
    }
  }
  for (Batch& batch : kernel.batches) {
    if (find_count(batch.counts, expected_ipc) != nullptr)
      add_shares(batch.counts, cycles_per_instruction);
    keep_keys(batch.counts, [](const std::string& name) { return !starts_with(name, raw_prefix); });
  }
}

}  // namespace akin::detail::sampler
