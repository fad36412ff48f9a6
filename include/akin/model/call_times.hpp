#pragma once

#include <algorithm>
#include <map>

#include <akin/model/error.hpp>
#include <akin/model/light.hpp>

namespace akin {

/// The distribution of a kernel's self time per call, in logarithmic buckets.
struct CallTimes {
  static constexpr int buckets_per_doubling = 16;

  double shortest = 0;
  double longest = 0;
  /// Calls by bucket. Bucket `i` is centred on `2^(i / buckets_per_doubling)` nanoseconds.
  std::map<int, double> buckets;

  [[nodiscard]] bool empty() const { return buckets.empty(); }

  /// The time in seconds that `share` of the calls stay under, to within 9%.
  [[nodiscard]] double quantile(double share) const {
    if (empty()) throw Error{"this kernel has no times of single calls"};
    if (share <= 0) return shortest;
    double calls = 0;
    for (const auto& bucket : buckets) calls += bucket.second;
    double left = share * calls;
    for (const auto& [index, count] : buckets) {
      left -= count;
      if (left > 0 || share >= 1) continue;
      const double centre =
          1e-9 * __builtin_exp2(static_cast<double>(index) / buckets_per_doubling);
      return std::max(shortest, std::min(centre, longest));
    }
    return longest;
  }
};

namespace detail {

inline int time_bucket(double seconds) {
  const double nanoseconds = std::max(seconds * 1e9, 1e-3);
  return static_cast<int>(
      __builtin_lround(__builtin_log2(nanoseconds) * CallTimes::buckets_per_doubling));
}

template <OnDemand = 0>
void add_call_times(CallTimes& sum, const CallTimes& more) {
  if (more.empty()) return;
  sum.shortest = sum.empty() ? more.shortest : std::min(sum.shortest, more.shortest);
  sum.longest = std::max(sum.longest, more.longest);
  for (const auto& [index, count] : more.buckets) sum.buckets[index] += count;
}

}  // namespace detail
}  // namespace akin
