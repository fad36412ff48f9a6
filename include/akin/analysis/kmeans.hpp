// k-means on a matrix's rows.
#pragma once

#include <cstddef>
#include <cstdint>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

struct KMeansOptions : Effort {
  std::size_t starts = 50;
  std::uint64_t seed = 0;
};

struct KMeans {
  RowLabels labels;
  Matrix centroids;    ///< A row per cluster.
  double inertia = 0;  ///< The sum of squared distances from the rows to their centroids.
};

/// The clusters with the least inertia over all k-means++ starts.
[[nodiscard]] AKIN_API KMeans kmeans(const Matrix& points, std::size_t k,
                                     const KMeansOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/kmeans.ipp>
#endif
