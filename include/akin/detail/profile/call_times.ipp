// Implements `CallTimes::quantile`.
#pragma once

#include <algorithm>
#include <cmath>

#include <akin/model/call_times.hpp>
#include <akin/model/error.hpp>

namespace akin {

AKIN_API double CallTimes::quantile(double share) const {
  if (empty()) throw Error{"this kernel has no times of single calls"};
  if (share <= 0) return shortest;
  double calls = 0;
  for (const auto& bucket : buckets) calls += bucket.second;
  double left = share * calls;
  for (const auto& [index, count] : buckets) {
    left -= count;
    if (left > 0 || share >= 1) continue;
    const double centre = 1e-9 * std::exp2(static_cast<double>(index) / buckets_per_doubling);
    return std::max(shortest, std::min(centre, longest));
  }
  return longest;
}

}  // namespace akin
