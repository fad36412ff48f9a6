// Adds up and averages the time of runs that belongs to no kernel.
#pragma once

#include <optional>
#include <vector>

#include <akin/detail/profile/hotspots.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// Adds the outside time of another process or rank of the same run.
inline void add_outside_scopes(Run& sum, const Run& more) {
  if (!more.outside_scopes) return;
  const OutsideScopes& added = *more.outside_scopes;
  OutsideScopes& total = sum.outside_scopes ? *sum.outside_scopes : sum.outside_scopes.emplace();
  add_hotspots(total.hotspots, total.seconds, added.hotspots, added.seconds);
  total.seconds += added.seconds;
  total.waiting_seconds += added.waiting_seconds;
  total.run_seconds += added.run_seconds;
}

/// Returns the mean over the repeats or passes that record an outside time, if any does.
inline std::optional<OutsideScopes> mean_outside_scopes(const std::vector<Run>& runs) {
  std::vector<const OutsideScopes*> repeats;
  for (const Run& run : runs) {
    if (run.outside_scopes) repeats.push_back(&*run.outside_scopes);
  }
  if (repeats.empty()) return std::nullopt;
  const auto count = static_cast<double>(repeats.size());
  OutsideScopes mean{0, 0, 0, pooled_hotspots(repeats)};
  for (const OutsideScopes* repeat : repeats) {
    mean.seconds += repeat->seconds / count;
    mean.waiting_seconds += repeat->waiting_seconds / count;
    mean.run_seconds += repeat->run_seconds / count;
  }
  return mean;
}

}  // namespace akin::detail
