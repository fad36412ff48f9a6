#pragma once

#include <algorithm>

#include <akin/model/call_times.hpp>

namespace akin::detail {

inline int time_bucket(double seconds) {
  const double nanoseconds = std::max(seconds * 1e9, 1e-3);
  return static_cast<int>(
      __builtin_lround(__builtin_log2(nanoseconds) * CallTimes::buckets_per_doubling));
}

inline void add_call_times(CallTimes& sum, const CallTimes& more) {
  if (more.empty()) return;
  sum.shortest = sum.empty() ? more.shortest : std::min(sum.shortest, more.shortest);
  sum.longest = std::max(sum.longest, more.longest);
  for (const auto& [index, count] : more.buckets) sum.buckets[index] += count;
}

}  // namespace akin::detail
