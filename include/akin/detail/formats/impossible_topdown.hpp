// Removes impossible top-down shares from imported runs. On a virtual machine, other tools may
// record shares that are all zero, or that reach 300%.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// The tolerance is wide, since multiplexing puts valid shares off by a few percent.
inline bool has_impossible_topdown(const Counts& counts) {
  constexpr double tolerance = 0.25;
  constexpr int first_level_size = 4;
  double first_level_sum = 0;
  int first_level_found = 0;
  for (const Feature& feature : topdown_set().features) {
    const auto share = feature_value(counts, feature);
    if (!share || !feature.part_of.empty()) continue;
    if (*share < -tolerance || *share > 1 + tolerance) return true;
    first_level_sum += *share;
    ++first_level_found;
  }
  return first_level_sum > 1 + tolerance ||
         (first_level_found == first_level_size && first_level_sum < 1 - tolerance);
}

/// Removes impossible shares, and adds a warning. The kernels keep their times, and get a mark
/// that gives the reason for the absence.
inline void drop_impossible_topdown(Run& run) {
  std::vector<std::string> dropped;
  const auto is_other = [](const std::string& count) {
    return set_name(count) != topdown_set_name;
  };
  for (Kernel& kernel : run.kernels) {
    if (!has_impossible_topdown(kernel.counts())) continue;
    dropped.push_back("'" + kernel.name + "'");
    for (Batch& batch : kernel.batches) keep_keys(batch.counts, is_other);
    kernel.batches.front().counts[impossible_topdown] = 1;
  }
  if (dropped.empty()) return;
  run.warnings.push_back(
      {"impossible_topdown",
       fmt::format("the top-down values of {} are left out, since they aren't shares that add "
                   "up to 1; the counters may not work on the machine that recorded them",
                   listed(dropped, 1))});
}

}  // namespace akin::detail
