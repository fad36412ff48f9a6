// Builds and adds histograms of call times.
#pragma once

#include <algorithm>
#include <cmath>

#include <akin/model/call_times.hpp>

namespace akin::detail {

/// Returns the index of the bucket of `CallTimes` that holds this time.
inline int time_bucket(double seconds) {
  const double nanoseconds = std::max(seconds * 1e9, 1e-3);
  return static_cast<int>(std::lround(std::log2(nanoseconds) * CallTimes::buckets_per_doubling));
}

inline void add_call_times(CallTimes& sum, const CallTimes& more) {
  if (more.empty()) return;
  sum.shortest = sum.empty() ? more.shortest : std::min(sum.shortest, more.shortest);
  sum.longest = std::max(sum.longest, more.longest);
  for (const auto& [index, count] : more.buckets) sum.buckets[index] += count;
}

}  // namespace akin::detail
