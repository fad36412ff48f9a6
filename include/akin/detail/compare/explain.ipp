// Implements `explain`.
#pragma once

#include <cmath>
#include <cstddef>
#include <string>

#include <akin/analysis/explain.hpp>

#include <akin/detail/compare/choice.hpp>
#include <akin/detail/compare/column_scales.hpp>
#include <akin/detail/compare/contributions.hpp>
#include <akin/detail/compare/jackknife.hpp>
#include <akin/detail/compare/warnings.hpp>
#include <akin/detail/features/labels.hpp>

namespace akin {

AKIN_API Explanation explain(const Kernel& a, const Kernel& b, const FeatureNames& features) {
  using namespace detail;
  const ComparedKernels pair = pair_of(a, b);
  const Axes axes = choose_axes(pair, features);
  Explanation result;
  result.warnings = comparison_warnings(pair, axes);
  ColumnScales{axes, pair}.apply(result.warnings);
  const auto place = [&](CountsView counts) { return fixed_scale_point(counts, axes); };
  const JackknifePoint first = jackknife(pair[0], axes, place);
  const JackknifePoint second = jackknife(pair[1], axes, place);

  result.a = a.name;
  result.b = b.name;
  result.time_of_a = {a.seconds, a.hotspots, a.parts};
  result.time_of_b = {b.seconds, b.hotspots, b.parts};
  result.distance = distance_between(axes, first.point, second.point);
  result.similarity = similarity_at(result.distance);
  if (!first.replicates.empty() || !second.replicates.empty()) {
    result.standard_error = std::sqrt(distance_variance(axes, first, second.point) +
                                      distance_variance(axes, second, first.point));
  }
  result.sets = set_names(axes);

  const Point raw_a = unscaled_point(pair[0].counts, axes);
  const Point raw_b = unscaled_point(pair[1].counts, axes);
  for_each_shared_axis(axes, raw_a, raw_b, [&](std::size_t i, double weight) {
    const double term = weight * square(first.point[i].value - second.point[i].value);
    const double share = ratio_or_zero(term, square(result.distance));
    const Feature& feature = axes[i].feature;
    result.contributions.push_back(
        {feature.name, raw_a[i].value, raw_b[i].value, share, label_of(feature)});
  });
  sort_by_share(result.contributions);
  return result;
}

}  // namespace akin
