// The distribution of the time that one call of a kernel takes.
#pragma once

#include <map>

#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>

namespace akin {

/// A histogram of a kernel's self time per call, in logarithmic buckets.
struct CallTimes {
  /// The number of buckets between one time and twice that time.
  static constexpr int buckets_per_doubling = 16;

  double shortest = 0;  ///< The self time of the shortest call, in seconds.
  double longest = 0;   ///< The self time of the longest call, in seconds.
  /// The number of calls in each bucket. Bucket `i` is centred on `2^(i / buckets_per_doubling)`
  /// nanoseconds.
  std::map<int, double> buckets;

  /// Returns whether no call was timed on its own, as in a kernel from a Caliper file.
  [[nodiscard]] bool empty() const { return buckets.empty(); }

  /// Returns the time in seconds that `share` (from 0 to 1) of the calls stay under, to within 9%.
  /// A share of 0.5 gives the median. Throws `Error` if the histogram is empty.
  [[nodiscard]] AKIN_API double quantile(double share) const;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/call_times.ipp>
#endif
