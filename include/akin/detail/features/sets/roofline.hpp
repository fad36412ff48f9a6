// The `roofline` set: a kernel's arithmetic intensity, and its shares of the machine's peak rates.
#pragma once

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

// Keys of `Origin::metadata`, which the calibration sets.
inline constexpr const char* bandwidth_key = "roofline.bytes_per_second";
inline constexpr const char* peak_key = "roofline.flops_per_second";
inline constexpr const char* team_size_key = "roofline.threads";

/// The time for which a kernel occupied the team of threads that was calibrated.
inline constexpr const char* team_seconds = "roofline.seconds";

/// One flop per byte lies halfway up its scale, as does a tenth of the peak flop rate.
inline BuiltinSet define_roofline_set() {
  BuiltinSet set{"roofline"};
  set.only_if_named = true;
  set.remedy = "give its scope an akin::Work with flops and bytes";
  Feature& intensity = set.add("roofline.intensity", bytes_count).with_knee(1.0 / 64).with_most(64);
  intensity.numerator = flops_count;
  set.add("roofline.bandwidth_share").with_weight(0.7).with_knee(1);
  set.add("roofline.peak_share").with_weight(0.7).with_knee(0.125);
  // The two shares need a calibration, which most runs lack.
  set.sufficient_groups = {{"roofline.intensity"}};
  return set;
}

}  // namespace akin::detail
