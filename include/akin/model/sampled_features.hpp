// The `sampled` set: means over samples of what the code at each sample does. docs/features.md
// says what each one means.
#pragma once

#include <array>

#include <akin/model/feature.hpp>

namespace akin::detail {

inline constexpr const char* work_samples = "samples.work";
inline constexpr const char* sized_samples = "samples.sized";

inline constexpr std::array sampled_features{
    Feature{"sampled.loads", work_samples, 0.4},
    Feature{"sampled.stores", work_samples, 0.4},
    Feature{"sampled.fp_adds", work_samples, 0.4},
    Feature{"sampled.fp_multiplies", work_samples, 0.4},
    Feature{"sampled.divides", work_samples, 0.4},
    Feature{"sampled.roots", work_samples, 0.4},
    Feature{"sampled.conversions", work_samples, 0.4},
    Feature{"sampled.integer_ops", work_samples, 0.4},
    Feature{"sampled.integer_multiplies", work_samples, 0.4},
    Feature{"sampled.decisions", work_samples, 0.4},
    Feature{"sampled.calls", work_samples, 0.4},
    Feature{"sampled.atomics", work_samples, 0.4},
    Feature{"sampled.branches", work_samples, 0.4},
    Feature{"sampled.vectorised", work_samples, 0.4},
    Feature{"sampled.narrow", work_samples, 0.4},
    Feature{"sampled.strided", work_samples, 0.4},
    Feature{"sampled.gathers", work_samples, 0.4},
    Feature{"sampled.scatters", work_samples, 0.4},
    Feature{"sampled.updates", work_samples, 0.4},
    Feature{"sampled.reuses", work_samples, 0.4},
    Feature{"sampled.chained", work_samples, 0.4},
    Feature{"sampled.chasing", work_samples, 0.4},
    Feature{"sampled.memory_time", work_samples, 0.4},
    Feature{"sampled.divide_time", work_samples, 0.4},
    Feature{"sampled.branch_time", work_samples, 0.4},
    Feature{"sampled.working_set", sized_samples, 0.45},
};

inline constexpr FeatureSet sampled_set{
    "sampled", 1, "sampler", sampled_features.data(), sampled_features.size(), 20};

}  // namespace akin::detail
