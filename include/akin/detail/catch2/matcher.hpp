// The parts of the matcher `IsSimilarTo` that need no Catch2, and so can be compiled into libakin.
#pragma once

#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

AKIN_API void require_threshold(double threshold);

/// Returns the similarity of the two kernels, and sets `explanation` to its account in text.
AKIN_API double explained_similarity(const Kernel& kernel, const Kernel& reference,
                                     const FeatureNames& features, std::string& explanation);

AKIN_API std::string quoted_name(const Kernel& kernel);
AKIN_API std::string describe_threshold(double threshold, const Kernel& reference);

}  // namespace akin::detail
