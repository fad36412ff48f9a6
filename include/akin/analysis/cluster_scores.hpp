// How well clusters fit their points. The first three scores are scikit-learn's.
#pragma once

#include <optional>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// A score is absent where it is undefined: for one cluster, for a cluster per kernel, and where it
/// would divide by zero.
struct ClusterScores {
  std::optional<double> silhouette;         ///< From -1 to 1; higher is better.
  std::optional<double> calinski_harabasz;  ///< Higher is better.
  std::optional<double> davies_bouldin;     ///< Lower is better.
  std::optional<double> dunn;               ///< Narrowest gap over widest cluster.
};

/// The labels may be any numbers. The metric is that of the silhouette and of Dunn's index.
[[nodiscard]] AKIN_API ClusterScores cluster_scores(const Matrix& points, const RowLabels& labels,
                                                    Metric metric = Metric::euclidean,
                                                    const Effort& effort = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/scores.ipp>
#endif
