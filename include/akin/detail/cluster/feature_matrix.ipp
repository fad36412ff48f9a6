// Implements `feature_matrix` and `scaled`.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>

#include <akin/analysis/feature_matrix.hpp>
#include <akin/analysis/options.hpp>

#include <akin/detail/compare/population.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin {

AKIN_API FeatureMatrix feature_matrix(const Profile& profile, const AnalysisOptions& options) {
  using namespace detail;
  const Population population{profile, nullptr, options, DistanceUse::relative};
  const ComparedKernels& members = population.members();
  const Axes& axes = population.axes();
  // An axis of this point is known only if every kernel has it.
  Point shared(axes.size(), {0, true});
  for (std::size_t row = 0; row < members.size(); ++row) {
    for (std::size_t i = 0; i < axes.size(); ++i) shared[i].known &= population.point(row)[i].known;
  }
  const auto columns = std::count_if(shared.begin(), shared.end(), [](auto c) { return c.known; });
  if (columns == 0) {
    throw Error{
        "each feature is missing for some kernel; name features, to skip the kernels without"};
  }
  const Points empty(as_index(members.size()), columns);
  FeatureMatrix matrix{population.basis(), {}, empty, empty};
  matrix.features.clear();
  // The population's warning says that distances are scaled up, which a matrix doesn't do.
  for (Warning& warning : matrix.warnings) {
    if (warning.code != "missing_features") continue;
    warning.message = fmt::format(
        "features that any kernel lacks are left out for all; name them, to skip the kernel "
        "instead: {}",
        missing_features_text(members, axes));
  }
  for (const ComparedKernel& member : members) matrix.kernels.push_back(member.kernel->name);
  for_each_shared_axis(axes, shared, shared, [&](std::size_t i, double weight) {
    const Eigen::Index column = as_index(matrix.features.size());
    const double factor = axis_factor(options.metric, weight);
    matrix.features.emplace_back(axes[i].feature.name);
    for (std::size_t row = 0; row < members.size(); ++row) {
      matrix.values(as_index(row), column) = factor * population.point(row)[i].value;
      matrix.unscaled(as_index(row), column) =
          compared_value(members[row].counts, axes[i].feature).value_or(0);
    }
  });
  return matrix;
}

AKIN_API Matrix scaled(Matrix points, Scale scale) {
  detail::require_numbers(points);
  for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
    const detail::Scaler scaler = detail::fit_scaler(detail::column_of(points, axis), scale);
    double* const first = &points(0, axis);
    std::transform(first, first + points.rows(), first, scaler);
  }
  return points;
}

}  // namespace akin
