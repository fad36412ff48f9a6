// The `roofline` set: a kernel's work against what its machine can do.
#pragma once

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

// Keys of `Origin::metadata`, which the calibration leaves.
inline constexpr const char* bandwidth_key = "roofline.bytes_per_second";
inline constexpr const char* peak_key = "roofline.flops_per_second";
inline constexpr const char* team_size_key = "roofline.threads";

/// The count of the time for which a kernel had the calibrated team.
inline constexpr const char* team_seconds = "roofline.seconds";

/// One flop per byte maps to a half, as does a tenth of the peak.
inline BuiltinSet define_roofline_set() {
  BuiltinSet set{"roofline"};
  set.only_if_named = true;
  set.remedy = "give its scope an akin::Work with flops and bytes";
  set.add("roofline.intensity", bytes_count).with_knee(1.0 / 64).with_most(64).numerator =
      flops_count;
  set.add("roofline.bandwidth_share").with_weight(0.7).with_knee(1);
  set.add("roofline.peak_share").with_weight(0.7).with_knee(0.125);
  return set;
}

}  // namespace akin::detail
