// What the clustering algorithms share.
#pragma once

#include <Eigen/Core>

namespace akin::detail {

using Eigen::Index;
using Indices = Eigen::Array<Index, Eigen::Dynamic, 1>;

/// A row per point. Columns are contiguous, so distances to many points take vector instructions.
using Points = Eigen::ArrayXXd;

/// Each point's cluster, from 0 to `k - 1`. No cluster is empty.
struct Partition {
  Index k = 0;
  Indices labels;
};

/// From row `row` of `from` to the first `squares.size()` rows of `points`.
inline void squared_distances(const Points& points, const Points& from, Index row,
                              Eigen::Ref<Eigen::ArrayXd> squares) {
  squares.setZero();
  for (Index axis = 0; axis < points.cols(); ++axis) {
    squares += (points.col(axis).head(squares.size()) - from(row, axis)).square();
  }
}

inline double squared_distance(const Points& a, Index row_a, const Points& b, Index row_b) {
  return (a.row(row_a) - b.row(row_b)).square().sum();
}

inline Eigen::ArrayXd cluster_sizes(const Partition& partition) {
  Eigen::ArrayXd sizes = Eigen::ArrayXd::Zero(partition.k);
  for (const Index label : partition.labels) ++sizes[label];
  return sizes;
}

inline Points centroids(const Points& points, const Partition& partition) {
  Points means = Points::Zero(partition.k, points.cols());
  Eigen::ArrayXd seen = Eigen::ArrayXd::Zero(partition.k);
  for (Index i = 0; i < points.rows(); ++i) {
    const Index label = partition.labels[i];
    const double step = 1 / ++seen[label];
    // A running mean of equal points is exact, so their cluster has no inertia at all.
    for (Index axis = 0; axis < points.cols(); ++axis) {
      means(label, axis) += step * (points(i, axis) - means(label, axis));
    }
  }
  return means;
}

/// The sum of squared distances from each point to its cluster's centroid.
inline double inertia(const Points& points, const Partition& partition) {
  const Points centres = centroids(points, partition);
  double sum = 0;
  for (Index i = 0; i < points.rows(); ++i) {
    sum += squared_distance(points, i, centres, partition.labels[i]);
  }
  return sum;
}

/// Numbers the clusters by their first points, so that equal partitions have equal labels. The old
/// labels may be any numbers below the number of points.
inline void renumber(Partition& partition) {
  Indices numbers;
  numbers.setConstant(partition.labels.size(), -1);
  partition.k = 0;
  for (Index& label : partition.labels) {
    if (numbers[label] < 0) numbers[label] = partition.k++;
    label = numbers[label];
  }
}

}  // namespace akin::detail
