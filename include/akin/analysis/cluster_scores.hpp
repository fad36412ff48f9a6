// Scores how well clusters fit their points. All scores but Dunn's are defined as in scikit-learn.
#pragma once

#include <optional>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// Four measures of how well clusters fit their points. A score is absent where it is undefined:
/// for a single cluster, for one cluster per point, and where it would divide by zero.
struct ClusterScores {
  std::optional<double> silhouette;  ///< The mean silhouette, from -1 to 1; higher is better.
  /// The variance between clusters over the variance within them; higher is better.
  std::optional<double> calinski_harabasz;
  /// The mean, over the clusters, of the worst ratio of two clusters' radii to the distance between
  /// their centroids; lower is better.
  std::optional<double> davies_bouldin;
  /// The smallest distance between points of different clusters, over the largest distance within a
  /// cluster; higher is better.
  std::optional<double> dunn;
};

/// Scores the clusters that `labels` gives the rows of `points`. The labels may be any numbers.
/// `metric` applies to the silhouette and to Dunn's index; the other two scores are Euclidean.
/// Throws `Error` unless there is one label for each row.
[[nodiscard]] AKIN_API ClusterScores cluster_scores(const Matrix& points, const RowLabels& labels,
                                                    Metric metric = Metric::euclidean,
                                                    const Effort& effort = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/scores.ipp>
#endif
