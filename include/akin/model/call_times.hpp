#pragma once

#include <algorithm>
#include <map>

#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>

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
  [[nodiscard]] AKIN_API double quantile(double share) const;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/call_times.ipp>
#endif
