// The `roofline` set: a kernel's work against what its machine can do.
#pragma once

#include <array>

#include <akin/detail/features/feature.hpp>

namespace akin::detail {

// Keys of `Origin::metadata`, which the calibration leaves.
inline constexpr const char* bandwidth_key = "roofline.bytes_per_second";
inline constexpr const char* peak_key = "roofline.flops_per_second";
inline constexpr const char* team_size_key = "roofline.threads";

/// The count of the time for which a kernel had the calibrated team.
inline constexpr const char* team_seconds = "roofline.seconds";

/// One flop per byte maps to a half, as does a tenth of the peak.
inline constexpr std::array roofline_features{
    Feature{"roofline.intensity", bytes_count, 1, 1.0 / 64, {}, 64, flops_count},
    Feature{"roofline.bandwidth_share", {}, 0.7, 1},
    Feature{"roofline.peak_share", {}, 0.7, 0.125},
};

inline constexpr FeatureSet roofline_set{"roofline",
                                         1,
                                         Choice::on_request,
                                         {},
                                         roofline_features.data(),
                                         roofline_features.size(),
                                         0,
                                         "give its scope an akin::Work with flops and bytes"};

}  // namespace akin::detail
