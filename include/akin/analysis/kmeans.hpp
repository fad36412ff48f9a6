// k-means: Lloyd's iteration from k-means++ starts.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <random>
#include <utility>

#include <akin/analysis/points.hpp>

namespace akin::detail {

/// Each point's nearest centre so far, and the squared distance to it.
struct Assignment {
  explicit Assignment(Index size) : labels(size), squares(size), scratch(size) {}

  /// Offers row `row` of `centres` as the centre of cluster `label`. Label 0 starts afresh.
  void offer(const Points& points, const Points& centres, Index row, Index label) {
    squared_distances(points, centres, row, scratch);
    for (Index i = 0; i < points.rows(); ++i) {
      if (label > 0 && scratch[i] >= squares[i]) continue;
      squares[i] = scratch[i];
      labels[i] = label;
    }
  }

  Indices labels;
  Eigen::ArrayXd squares;
  Eigen::ArrayXd scratch;
};

/// Draws an index in proportion to its weight. The standard's distributions would give other
/// results with another library.
inline Index draw(const Eigen::ArrayXd& weights, std::mt19937_64& random) {
  double left = std::ldexp(static_cast<double>(random() >> 11), -53) * weights.sum();
  Index drawn = 0;
  for (Index i = 0; i < weights.size() && left >= 0; ++i) {
    if (weights[i] > 0) drawn = i;
    left -= weights[i];
  }
  return drawn;
}

/// Gives each empty cluster the point that fits worst among those that another can spare.
inline Partition without_empty_clusters(const Assignment& assignment, Index k) {
  Partition partition{k, assignment.labels};
  Eigen::ArrayXd sizes = cluster_sizes(partition);
  for (Index label = 0; label < k; ++label) {
    if (sizes[label] > 0) continue;
    Index worst = -1;
    for (Index i = 0; i < partition.labels.size(); ++i) {
      if (sizes[partition.labels[i]] < 2) continue;
      if (worst < 0 || assignment.squares[i] > assignment.squares[worst]) worst = i;
    }
    --sizes[std::exchange(partition.labels[worst], label)];
    ++sizes[label];
  }
  return partition;
}

inline Partition kmeans_once(const Points& points, Index k, std::mt19937_64& random) {
  constexpr int most_iterations = 300;
  Assignment assignment{points.rows()};
  assignment.squares.setConstant(1);
  for (Index label = 0; label < k; ++label) {
    assignment.offer(points, points, draw(assignment.squares, random), label);
  }
  Partition partition = without_empty_clusters(assignment, k);
  for (int iteration = 0; iteration < most_iterations; ++iteration) {
    const Points centres = centroids(points, partition);
    for (Index label = 0; label < k; ++label) assignment.offer(points, centres, label, label);
    const Indices& labels = assignment.labels;
    if (std::equal(labels.data(), labels.data() + labels.size(), partition.labels.data())) break;
    partition = without_empty_clusters(assignment, k);
  }
  return partition;
}

/// The partition with the least inertia over all starts. There must be `k` or more points.
inline Partition kmeans(const Points& points, Index k, std::uint64_t seed) {
  constexpr int starts = 50;
  std::mt19937_64 random{seed};
  Partition best;
  double least_inertia = 0;
  for (int start = 0; start < starts; ++start) {
    Partition partition = kmeans_once(points, k, random);
    const double its_inertia = inertia(points, partition);
    if (start > 0 && its_inertia >= least_inertia) continue;
    least_inertia = its_inertia;
    best = std::move(partition);
  }
  renumber(best);
  return best;
}

}  // namespace akin::detail
