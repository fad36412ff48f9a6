// Compares two kernels. Test files include this, so it stays free of Eigen and JSON.
#pragma once

#include <akin/detail/api.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

/// The Euclidean distance between the kernels' features, on their fixed scales. Throws if the
/// kernels have no feature set in common.
[[nodiscard]] AKIN_API double distance(const Kernel& a, const Kernel& b);

/// From 0 to 1: `exp(-(distance / 0.5)^2)`. It depends on `a` and `b` alone, so a threshold in a
/// test keeps its meaning.
[[nodiscard]] AKIN_API double similarity(const Kernel& a, const Kernel& b);

[[nodiscard]] AKIN_API double distance(const Kernel& a, const Kernel& b,
                                       const FeatureNames& features);

[[nodiscard]] AKIN_API double similarity(const Kernel& a, const Kernel& b,
                                         const FeatureNames& features);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/similarity.ipp>
#endif
