// Principal components, to draw kernels on a plane.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>

#include <akin/analysis/feature_matrix.hpp>
#include <akin/analysis/pca.hpp>

#include <akin/detail/numeric/principal_axes.hpp>

namespace akin {

AKIN_API Pca pca(const Eigen::MatrixXd& points, std::size_t components) {
  using namespace detail;
  if (components == 0) throw Error{"the number of components must be at least 1"};
  require_numbers(points);
  const PrincipalAxes axes = principal_axes(points);
  const Eigen::Index kept = as_index(std::min(components, axes_of(points)));
  Pca result;
  result.coordinates = axes.coordinates.leftCols(kept);
  result.components = axes.directions.leftCols(kept).transpose();
  for (Eigen::Index i = 0; i < kept; ++i) {
    result.variance_shares.push_back(ratio_or_zero(axes.spreads[i], axes.spreads.sum()));
  }
  return result;
}

AKIN_API Pca pca(const Profile& profile, std::size_t components, const AnalysisOptions& options) {
  if (options.metric != Metric::euclidean) throw Error{"principal components are Euclidean"};
  const FeatureMatrix matrix = feature_matrix(profile, options);
  Pca result = pca(matrix.values, components);
  static_cast<Basis&>(result) = matrix;
  result.kernels = matrix.kernels;
  return result;
}

}  // namespace akin
