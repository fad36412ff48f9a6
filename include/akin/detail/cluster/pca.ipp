// Implements `pca`.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <numeric>

#include <akin/analysis/feature_matrix.hpp>
#include <akin/analysis/pca.hpp>

#include <akin/detail/numeric/eigenvectors.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin {

AKIN_API Pca pca(const Matrix& points, std::size_t components) {
  using namespace detail;
  constexpr std::size_t most_axes = 1000;  // The time grows with the cube of their number.
  const std::size_t axes = axes_of(points);
  if (components == 0) throw Error{"the number of components must be at least 1"};
  require_numbers(points);
  if (axes > most_axes) fail("there are {} features, and akin takes up to {}", axes, most_axes);

  const Matrix mean = centroids(points, one_cluster(points));
  const Matrix centred = points.rowwise() - mean.row(0);
  const Matrix scatter = centred.transpose().lazyProduct(centred);
  const auto [spreads, vectors] = eigenvectors(scatter.data(), axes);
  const double total = std::accumulate(spreads.begin(), spreads.end(), 0.0);

  const std::size_t kept = std::min(components, axes);
  Matrix directions = Matrix::Map(vectors.data(), points.cols(), as_index(kept));
  Pca result;
  for (std::size_t i = 0; i < kept; ++i) {
    // A component's sign is arbitrary. Making its largest entry positive keeps a figure from
    // flipping between runs.
    auto direction = directions.col(as_index(i));
    if (-direction.minCoeff() > direction.maxCoeff()) direction *= -1;
    result.variance_shares.push_back(ratio_or_zero(spreads[i], total));
  }
  result.coordinates = centred.lazyProduct(directions);
  result.components = directions.transpose();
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
