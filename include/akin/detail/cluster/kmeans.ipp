// Implements `kmeans`.
#pragma once

#include <Eigen/Core>
#include <cstddef>

#include <akin/analysis/kmeans.hpp>

#include <akin/detail/cluster/kmeans.hpp>

namespace akin {

AKIN_API KMeans kmeans(const Matrix& points, std::size_t k, const KMeansOptions& options) {
  using namespace detail;
  require_numbers(points);
  require_clusters(points, k);
  const Partition partition = kmeans_partition(points, k, options);
  return {partition.labels, centroids(points, partition), inertia(points, partition)};
}

}  // namespace akin
