// Implements `distance` and `similarity`.
#pragma once

#include <vector>

#include <akin/analysis/similarity.hpp>

#include <akin/detail/compare/choice.hpp>
#include <akin/detail/compare/column_scales.hpp>
#include <akin/detail/compare/distance.hpp>

namespace akin {

AKIN_API double distance(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  using namespace detail;
  const ComparedKernels pair = pair_of(a, b);
  const Axes axes = choose_axes(pair, features);
  std::vector<Warning> unreported;
  ColumnScales{axes, pair}.apply(unreported);
  return distance_between(axes, fixed_scale_point(pair[0].counts, axes),
                          fixed_scale_point(pair[1].counts, axes));
}

AKIN_API double similarity(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  return detail::similarity_at(akin::distance(a, b, features));
}

}  // namespace akin
