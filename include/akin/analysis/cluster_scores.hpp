// How well a partition fits its points. The first three scores are scikit-learn's.
#pragma once

#include <algorithm>
#include <cmath>
#include <limits>
#include <optional>

#include <akin/analysis/points.hpp>
#include <akin/model/counts.hpp>

namespace akin {

/// A score is absent where it is undefined: for one cluster, for a cluster per kernel, and where it
/// would divide by zero.
struct ClusterScores {
  std::optional<double> silhouette;         ///< From -1 to 1; higher is better.
  std::optional<double> calinski_harabasz;  ///< Higher is better.
  std::optional<double> davies_bouldin;     ///< Lower is better.
  std::optional<double> dunn;               ///< Narrowest gap over widest cluster.
};

namespace detail {

/// Sets the silhouette and Dunn's index, which share one pass over all pairs.
inline void score_pairs(const Points& points, const Partition& partition, ClusterScores& scores) {
  const Eigen::ArrayXd sizes = cluster_sizes(partition);
  Eigen::ArrayXd squares(points.rows());
  Eigen::ArrayXd sums(partition.k);
  double silhouettes = 0;
  double widest = 0;
  double narrowest = std::numeric_limits<double>::max();
  for (Index i = 0; i < points.rows(); ++i) {
    const Index own = partition.labels[i];
    squared_distances(points, points, i, squares);
    sums.setZero();
    for (Index j = 0; j < points.rows(); ++j) {
      const double distance = std::sqrt(squares[j]);
      sums[partition.labels[j]] += distance;
      if (partition.labels[j] == own) {
        widest = std::max(widest, distance);
      } else {
        narrowest = std::min(narrowest, distance);
      }
    }
    if (sizes[own] < 2) continue;
    const double within = ratio_or_zero(sums[own], sizes[own] - 1);
    double between = std::numeric_limits<double>::max();
    for (Index other = 0; other < partition.k; ++other) {
      if (other != own) between = std::min(between, sums[other] / sizes[other]);
    }
    silhouettes += ratio_or_zero(between - within, std::max(within, between));
  }
  scores.silhouette = silhouettes / static_cast<double>(points.rows());
  if (widest > 0) scores.dunn = ratio_or_zero(narrowest, widest);
}

inline std::optional<double> calinski_harabasz(const Points& points, const Partition& partition) {
  Partition whole{1, {}};
  whole.labels.setConstant(points.rows(), 0);
  const double within = inertia(points, partition);
  if (within <= 0) return std::nullopt;
  const double between = inertia(points, whole) - within;
  return ratio_or_zero(between * static_cast<double>(points.rows() - partition.k),
                       within * static_cast<double>(partition.k - 1));
}

inline std::optional<double> davies_bouldin(const Points& points, const Partition& partition) {
  const Points centres = centroids(points, partition);
  const Eigen::ArrayXd sizes = cluster_sizes(partition);
  Eigen::ArrayXd radii = Eigen::ArrayXd::Zero(partition.k);
  for (Index i = 0; i < points.rows(); ++i) {
    const Index label = partition.labels[i];
    radii[label] += std::sqrt(squared_distance(points, i, centres, label)) / sizes[label];
  }
  double sum = 0;
  for (Index a = 0; a < partition.k; ++a) {
    double worst = 0;
    for (Index b = 0; b < partition.k; ++b) {
      if (a == b) continue;
      const double apart = std::sqrt(squared_distance(centres, a, centres, b));
      if (apart <= 0) return std::nullopt;
      worst = std::max(worst, ratio_or_zero(radii[a] + radii[b], apart));
    }
    sum += worst;
  }
  return sum / static_cast<double>(partition.k);
}

inline ClusterScores score(const Points& points, const Partition& partition) {
  ClusterScores scores;
  if (partition.k < 2 || partition.k >= points.rows()) return scores;
  score_pairs(points, partition, scores);
  scores.calinski_harabasz = calinski_harabasz(points, partition);
  scores.davies_bouldin = davies_bouldin(points, partition);
  return scores;
}

}  // namespace detail
}  // namespace akin
