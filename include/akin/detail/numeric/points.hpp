// Points and partitions, with the basic operations that the algorithms on matrices share.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <unordered_map>
#include <utility>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

/// A matrix with a row per point and a column per axis.
using Points = Matrix;

/// Stands in for infinity: it exceeds every distance, and can be added to without overflow. The
/// program may trap on real infinities, or be compiled to assume that there are none.
inline constexpr double huge_distance = 1e300;

inline Eigen::Index as_index(std::size_t size) { return static_cast<Eigen::Index>(size); }
inline std::size_t rows_of(const Points& points) { return static_cast<std::size_t>(points.rows()); }
inline std::size_t axes_of(const Points& points) { return static_cast<std::size_t>(points.cols()); }

inline std::vector<double> column_of(const Points& points, Eigen::Index axis) {
  const double* first = points.col(axis).data();
  return {first, first + points.rows()};
}

/// Throws if the matrix is empty, or holds a value that is not finite or is too large.
inline void require_numbers(const Points& points) {
  if (points.size() == 0) throw Error{"the matrix has no rows or no columns"};
  for (Eigen::Index i = 0; i < points.size(); ++i) {
    const double value = points.data()[i];
    if (is_finite(value) && std::abs(value) <= largest_count) continue;
    fail("row {}, column {} of the matrix is {}, but must be a number up to {}", i % points.rows(),
         i / points.rows(), value, largest_count);
  }
}

/// Gives each point a cluster, from 0 to `k - 1`. No cluster is empty.
struct Partition {
  std::size_t k = 0;
  RowLabels labels;
};

/// Renumbers the clusters in the order of their first points, so that equal partitions have equal
/// labels.
inline Partition partition_of(RowLabels labels) {
  std::unordered_map<std::size_t, std::size_t> numbers;
  for (std::size_t& label : labels) {
    const std::size_t next_number = numbers.size();
    label = numbers.try_emplace(label, next_number).first->second;
  }
  return {numbers.size(), std::move(labels)};
}

inline std::vector<double> cluster_sizes(const Partition& partition) {
  std::vector<double> sizes(partition.k);
  for (const std::size_t label : partition.labels) ++sizes[label];
  return sizes;
}

/// Returns the mean of each cluster's points, as one row per cluster.
inline Points centroids(const Points& points, const Partition& partition) {
  Points means = Points::Zero(as_index(partition.k), points.cols());
  std::vector<double> seen(partition.k);
  Eigen::Index row = 0;
  for (const std::size_t label : partition.labels) {
    ++seen[label];
    const double step = 1 / seen[label];
    // A running mean of equal points is exact, so the inertia of their cluster is exactly zero.
    for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
      double& mean = means(as_index(label), axis);
      mean += step * (points(row, axis) - mean);
    }
    ++row;
  }
  return means;
}

inline double squared_distance(const Points& a, std::size_t row_a, const Points& b,
                               std::size_t row_b) {
  double sum = 0;
  for (Eigen::Index axis = 0; axis < a.cols(); ++axis) {
    const double gap = a(as_index(row_a), axis) - b(as_index(row_b), axis);
    sum += gap * gap;
  }
  return sum;
}

/// The sum of squared distances from each point to its cluster's centroid.
inline double inertia(const Points& points, const Partition& partition) {
  const Points centres = centroids(points, partition);
  double sum = 0;
  for (std::size_t i = 0; i < rows_of(points); ++i) {
    sum += squared_distance(points, i, centres, partition.labels[i]);
  }
  return sum;
}

inline Partition one_cluster(const Points& points) { return {1, RowLabels(rows_of(points))}; }

/// Returns the given rows, in the given order.
inline Points rows_at(const Points& points, const std::vector<std::size_t>& rows) {
  Points picked(as_index(rows.size()), points.cols());
  for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
    double* cell = &picked(0, axis);
    for (const std::size_t row : rows) *cell++ = points(as_index(row), axis);
  }
  return picked;
}

/// Counts the distinct points, and stops at `enough`. Points that differ only by rounding count as
/// one.
inline std::size_t count_distinct(const Points& points, std::size_t enough) {
  constexpr double rounding = 1e-12;
  const auto are_alike = [&](std::size_t a, std::size_t b) {
    for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
      const double value = points(as_index(a), axis);
      if (std::abs(value - points(as_index(b), axis)) > rounding * std::abs(value)) return false;
    }
    return true;
  };
  std::vector<std::size_t> kept;
  for (std::size_t i = 0; i < rows_of(points) && kept.size() < enough; ++i) {
    const auto is_like = [&](std::size_t earlier) { return are_alike(i, earlier); };
    if (std::none_of(kept.begin(), kept.end(), is_like)) kept.push_back(i);
  }
  return kept.size();
}

/// Throws unless the points can form `k` clusters.
inline void require_clusters(const Points& points, std::size_t k) {
  if (k == 0) throw Error{"the number of clusters must be at least 1"};
  if (k > rows_of(points)) {
    fail("can't make {} clusters of the {} kernels that have features", k, points.rows());
  }
  if (const std::size_t distinct = count_distinct(points, k); distinct < k) {
    fail("can't make {} clusters: the kernels have only {} different set{} of values", k, distinct,
         distinct == 1 ? "" : "s");
  }
}

}  // namespace akin::detail
