// Clusters the rows of a matrix hierarchically, and cuts the hierarchy into clusters.
#pragma once

#include <cstddef>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// A clustering algorithm. All but `kmeans` build a hierarchy, by merging two clusters at a time.
enum class ClusterMethod {
  ward,      ///< Merges the pair that adds least to the inertia. Euclidean only.
  kmeans,    ///< Moves `k` centroids so as to lower the inertia. Euclidean only.
  average,   ///< Merges by the mean distance between two clusters' points. Up to 16,384 points.
  complete,  ///< Merges by the largest such distance. Up to 16,384 points.
  single,    ///< Merges by the smallest such distance.
};

/// Returns the hierarchy as SciPy's `linkage` lays it out: one row per merge, the lowest first. A
/// row holds the numbers of the two clusters, the height of the merge and the size of the new
/// cluster. With `n` points, clusters 0 to `n - 1` are the points, and row `i` makes cluster `n +
/// i`. Throws `Error` for `ClusterMethod::kmeans`, and if the method doesn't take the metric or
/// this many points.
[[nodiscard]] AKIN_API Matrix linkage(const Matrix& points,
                                      ClusterMethod method = ClusterMethod::ward,
                                      Metric metric = Metric::euclidean, const Effort& effort = {});

/// Returns the `k` clusters that exist before the last `k - 1` merges. Throws `Error` if the matrix
/// is not a linkage, or if `k` is not from 1 to the number of points.
[[nodiscard]] AKIN_API RowLabels cut(const Matrix& linkage, std::size_t k);

/// Returns the clusters that exist after all merges up to and including this height. Throws `Error`
/// if the matrix is not a linkage, or if the height is negative or not finite.
[[nodiscard]] AKIN_API RowLabels cut_at_height(const Matrix& linkage, double height);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/linkage.ipp>
#endif
