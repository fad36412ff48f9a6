// Clusters the rows of a matrix by k-means.
#pragma once

#include <cstddef>
#include <cstdint>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// The options of `kmeans`.
struct KMeansOptions : Effort {
  std::size_t starts = 50;  ///< The number of random starts, of which the best is kept.
  std::uint64_t seed = 0;   ///< Seeds the random starts. The same seed gives the same result.
};

/// The result of `kmeans`.
struct KMeans {
  RowLabels labels;    ///< The cluster of each row.
  Matrix centroids;    ///< The mean of each cluster's rows, as one row per cluster.
  double inertia = 0;  ///< The sum of squared distances from the rows to their centroids.
};

/// Splits the rows into `k` clusters. It runs from several k-means++ starts, and returns the
/// clusters with the least inertia. Throws `Error` if `k` is zero or exceeds the number of distinct
/// rows.
[[nodiscard]] AKIN_API KMeans kmeans(const Matrix& points, std::size_t k,
                                     const KMeansOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/kmeans.ipp>
#endif
