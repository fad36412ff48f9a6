// Pools repeated runs into one list of kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <akin/detail/features/own_denominators.hpp>
#include <akin/detail/features/undiluted.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/support/grouped.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// Pools everything but the parts.
inline void pool_own_sums(const std::vector<const Kernel*>& repeats, Kernel& pooled) {
  // Runs differ more than the batches of one run do. So once there are enough runs to show a
  // spread, each run becomes one batch.
  constexpr std::size_t runs_for_a_spread = 3;
  pooled.name = repeats.front()->name;
  pooled.origin = repeats.front()->origin;
  pooled.hotspots = pooled_hotspots(repeats);
  pooled.batches.reserve(repeats.size());
  for (const Kernel* repeat : repeats) {
    add_totals(pooled, *repeat);
    if (repeats.size() >= runs_for_a_spread) {
      Batch& whole = pooled.batches.emplace_back(total_of_batches(*repeat));
      whole.calls = repeat->calls;
      whole.seconds = repeat->seconds;
    } else {
      for (const Batch& batch : repeat->batches) pooled.batches.push_back(batch);
    }
  }
  if (repeats.size() > 1) keep_undiluted(pooled.batches);
  const RepeatsKnowing knowing{repeats};
  pooled.calls /= knowing.calls;
  pooled.seconds /= knowing.time;
  pooled.inclusive_seconds /= knowing.time;
}

/// A part's time is its mean over all repeats of the kernel, and not only over those that have the
/// part. Otherwise a loop that seldom runs would get too large a share.
inline std::vector<Kernel> pooled_parts(const std::vector<const Kernel*>& repeats) {
  Grouped<const Kernel*> by_name;
  double seconds = 0;
  for (const Kernel* repeat : repeats) {
    for (const Kernel& part : repeat->parts) by_name.add(part.name, &part);
    if (!repeat->parts.empty()) seconds += repeat->seconds;
  }
  std::vector<Kernel> parts;
  for (const auto& same_part : by_name.lists()) {
    pool_own_sums(same_part, parts.emplace_back());
    parts.back().seconds *= RepeatsKnowing{same_part}.time;
  }
  if (parts.empty()) return parts;
  for (const Kernel* repeat : repeats) {
    if (!repeat->parts.empty()) continue;
    add_undivided(parts, seconds, *repeat);
    seconds += repeat->seconds;
  }
  const RepeatsKnowing knowing{repeats};
  for (Kernel& part : parts) set_part_seconds(part, part.seconds / knowing.time);
  sort_parts(parts);
  return parts;
}

/// Pools one kernel's repeats: calls and times become means, and the counts of all repeats are
/// kept.
inline void pool_kernel(const std::vector<const Kernel*>& repeats, Kernel& pooled) {
  pool_own_sums(repeats, pooled);
  pooled.parts = pooled_parts(repeats);
}

inline std::vector<Kernel> pool_by_name(const std::vector<Run>& runs) {
  Grouped<const Kernel*> repeats;
  for (const Run& run : runs) {
    for (const Kernel& kernel : run.kernels) repeats.add(kernel.name, &kernel);
  }
  std::vector<Kernel> kernels;
  kernels.reserve(repeats.lists().size());
  for (const auto& same_kernel : repeats.lists()) pool_kernel(same_kernel, kernels.emplace_back());
  return kernels;
}

/// Returns the pooled kernels of all runs, in order of first appearance.
inline std::vector<Kernel> pool_runs(const std::vector<Run>& runs) {
  const auto defines_sets = [](const Run& run) { return !run.origin.feature_sets.empty(); };
  if (runs.size() < 2 || std::none_of(runs.begin(), runs.end(), defines_sets))
    return pool_by_name(runs);
  std::vector<Run> copies = runs;
  std::vector<Addend> addends;
  addends.reserve(copies.size());
  for (Run& run : copies) addends.push_back(addend_of(run));
  store_own_denominators(addends);
  return pool_by_name(copies);
}

}  // namespace akin::detail
