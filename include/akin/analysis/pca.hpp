// Finds principal components, so that kernels can be drawn on a plane.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The result of `pca`. The components are in order of falling variance.
struct Pca : Basis {
  /// The kernel of each row of `coordinates`. Empty for a matrix.
  std::vector<std::string> kernels;
  Matrix coordinates;  ///< A row per kernel and a column per component.
  Matrix components;   ///< A row per component and a column per feature.
  /// Each component's share of the variance. All are zero if the points are all equal.
  std::vector<double> variance_shares;
};

/// Projects the rows onto their first principal components. There are at most as many components as
/// columns. Throws `Error` if `components` is zero, or for over 1,000 columns.
[[nodiscard]] AKIN_API Pca pca(const Matrix& points, std::size_t components = 2);

/// Projects the profile's `feature_matrix` in the same way. Also throws `Error` unless the metric
/// is Euclidean.
[[nodiscard]] AKIN_API Pca pca(const Profile& profile, std::size_t components = 2,
                               const AnalysisOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/pca.ipp>
#include <akin/detail/numeric/eigenvectors.ipp>
#endif
