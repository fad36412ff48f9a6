// The `counters` set: rates that nearly every PMU can give.
#pragma once

#include <array>

#include <akin/detail/features/feature.hpp>

namespace akin::detail {

/// Cache misses are those of the last level. They are per instruction: a kernel that seldom leaves
/// its cache has a wild miss ratio. Five misses in a thousand instructions already shape a kernel,
/// and map to a half.
inline constexpr std::array counter_features{
    Feature{"counters.ipc", {}, 1, 0.5, {}, 6},
    Feature{"counters.cache_misses", {}, 0.6, 0.005},
    Feature{"counters.branch_misses", {}, 0.6, 0.005},
};

inline constexpr FeatureSet counters_set{"counters",
                                         2,
                                         Choice::second,
                                         {},
                                         counter_features.data(),
                                         counter_features.size(),
                                         0,
                                         "it takes cycles and instructions from perf or PAPI"};

}  // namespace akin::detail
