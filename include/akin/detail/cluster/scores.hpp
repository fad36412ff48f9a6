// Computes the four `ClusterScores`. The two that need all pairs of points are in pair_scores.hpp.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <akin/analysis/cluster_scores.hpp>
#include <akin/detail/cluster/pair_scores.hpp>

namespace akin::detail {

inline std::optional<double> calinski_harabasz(const Points& points, const Partition& partition) {
  const double within = inertia(points, partition);
  if (within <= 0) return std::nullopt;
  const double between = inertia(points, one_cluster(points)) - within;
  return ratio_or_zero(between * static_cast<double>(rows_of(points) - partition.k),
                       within * static_cast<double>(partition.k - 1));
}

/// Returns, for each cluster, the mean distance from its points to its centre.
inline std::vector<double> radii(const Points& points, const Partition& partition,
                                 const Points& centres) {
  const std::vector<double> sizes = cluster_sizes(partition);
  std::vector<double> radii(partition.k);
  for (std::size_t i = 0; i < rows_of(points); ++i) {
    const std::size_t label = partition.labels[i];
    radii[label] += std::sqrt(squared_distance(points, i, centres, label)) / sizes[label];
  }
  return radii;
}

inline std::optional<double> davies_bouldin(const Points& points, const Partition& partition) {
  const Points centres = centroids(points, partition);
  const std::vector<double> radius = radii(points, partition, centres);
  double sum = 0;
  for (std::size_t a = 0; a < partition.k; ++a) {
    double worst = 0;
    for (std::size_t b = 0; b < partition.k; ++b) {
      if (a == b) continue;
      const double apart = std::sqrt(squared_distance(centres, a, centres, b));
      if (apart <= 0) return std::nullopt;
      worst = std::max(worst, ratio_or_zero(radius[a] + radius[b], apart));
    }
    sum += worst;
  }
  return sum / static_cast<double>(partition.k);
}

inline ClusterScores score(const Points& points, const Partition& partition, Metric metric,
                           const Effort& effort) {
  if (partition.k < 2 || partition.k >= rows_of(points)) return {};
  const PairScores pairs{points, partition, metric, effort};
  return {pairs.silhouette(), calinski_harabasz(points, partition),
          davies_bouldin(points, partition), pairs.dunn()};
}

}  // namespace akin::detail
