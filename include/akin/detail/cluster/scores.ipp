// Implements `cluster_scores`.
#pragma once

#include <Eigen/Core>

#include <akin/analysis/cluster_scores.hpp>

#include <akin/detail/cluster/scores.hpp>

namespace akin {

AKIN_API ClusterScores cluster_scores(const Matrix& points, const RowLabels& labels, Metric metric,
                                      const Effort& effort) {
  using namespace detail;
  require_numbers(points);
  if (labels.size() != rows_of(points)) {
    fail("there are {} labels for {} rows", labels.size(), points.rows());
  }
  // Check the rows before they are sorted by cluster, so that an error gives the caller's row
  // number.
  static_cast<void>(normalised(points, metric));
  return score(points, partition_of(labels), metric, effort);
}

}  // namespace akin
