// Compares two kernels. This header needs neither Eigen nor JSON, so test files compile quickly.
#pragma once

#include <akin/detail/api.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

/// Returns the distance between two kernels' features, on their fixed scales. It is Euclidean
/// within a feature set, and the root mean square across sets.
///
/// `features` names the sets or single features to compare; if it is empty, akin chooses among the
/// sets that both kernels have. Throws `Error` if a name is unknown, or if the kernels don't have
/// the features in common.
[[nodiscard]] AKIN_API double distance(const Kernel& a, const Kernel& b,
                                       const FeatureNames& features = {});

/// Returns `exp(-(distance / 0.5)^2)`, which is 1 for equal features and falls towards 0. It
/// depends on no other kernel, so a threshold in a test keeps its meaning. It chooses features and
/// throws as `distance` does.
[[nodiscard]] AKIN_API double similarity(const Kernel& a, const Kernel& b,
                                         const FeatureNames& features = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/similarity.ipp>
#endif
