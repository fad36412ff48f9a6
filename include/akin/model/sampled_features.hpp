// The `sampled` set: means over samples of what the code at each sample does. docs/features.md
// says what each one means.
#pragma once

#include <array>

#include <akin/model/feature.hpp>

namespace akin::detail {

inline constexpr const char* work_samples = "samples.work";

inline constexpr std::array sampled_features{
    Feature{"sampled.loads", work_samples, 0.5},
    Feature{"sampled.stores", work_samples, 0.5, 0.3},
    Feature{"sampled.fp_adds", work_samples, 0.5},
    Feature{"sampled.irregular", work_samples, 0.5, 0.3},
};

inline constexpr FeatureSet sampled_set{
    "sampled", 1, "sampler", sampled_features.data(), sampled_features.size(), 20};

}  // namespace akin::detail
