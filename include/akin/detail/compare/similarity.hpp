// Compares two kernels. Test files include this, so it stays free of Eigen and JSON.
#pragma once

#include <akin/detail/compare/choice.hpp>
#include <akin/detail/compare/distance.hpp>

namespace akin::detail {

inline Subjects pair_of(const Kernel& a, const Kernel& b) {
  Subjects pair(2);
  pair[0] = {&a, a.counts(), false};
  pair[1] = {&b, b.counts(), true};
  return pair;
}

inline double pair_distance(const Subjects& pair, const Axes& axes) {
  return distance_between(axes, fixed_point(pair[0].counts, axes),
                          fixed_point(pair[1].counts, axes));
}

}  // namespace akin::detail
