// Compares two kernels. Test files include this, so it stays free of Eigen and JSON.
#pragma once

#include <akin/analysis/choice.hpp>
#include <akin/analysis/distance.hpp>
#include <akin/model/light.hpp>

namespace akin {

namespace detail {

[[gnu::cold]] inline Subjects pair_of(const Kernel& a, const Kernel& b) {
  Subjects pair(2);
  pair[0] = {&a, a.counts(), false};
  pair[1] = {&b, b.counts(), true};
  return pair;
}

[[gnu::cold]] inline double pair_distance(const Subjects& pair, const Axes& axes) {
  return distance_between(axes, fixed_point(pair[0].counts, axes),
                          fixed_point(pair[1].counts, axes));
}

}  // namespace detail

/// The Euclidean distance between the kernels' features, on their fixed scales. Throws if the
/// kernels have no feature set in common.
[[nodiscard]] inline double distance(const Kernel& a, const Kernel& b) {
  const detail::Subjects pair = detail::pair_of(a, b);
  return detail::pair_distance(pair, detail::choose_axes(pair));
}

/// From 0 to 1: `exp(-(distance / 0.5)^2)`. It depends on `a` and `b` alone, so a threshold in a
/// test keeps its meaning.
[[nodiscard]] inline double similarity(const Kernel& a, const Kernel& b) {
  return detail::similarity_at(akin::distance(a, b));
}

// The same over chosen features. They are overloads, and not default arguments, so that a file
// which names no features doesn't compile the code that looks them up.

template <detail::OnDemand = 0>
[[nodiscard]] double distance(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  const detail::Subjects pair = detail::pair_of(a, b);
  return detail::pair_distance(pair, detail::choose_axes(pair, features));
}

template <detail::OnDemand = 0>
[[nodiscard]] double similarity(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  return detail::similarity_at(akin::distance(a, b, features));
}

}  // namespace akin
