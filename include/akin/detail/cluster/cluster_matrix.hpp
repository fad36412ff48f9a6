// Clusters a feature matrix from start to end: checks the options, finds the partition, describes
// it and warns. `cluster` and the HTML report share this.
#pragma once

#include <Eigen/Core>
#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/detail/cluster/choose_k.hpp>
#include <akin/detail/cluster/describe.hpp>
#include <akin/detail/compare/distance.hpp>

namespace akin::detail {

/// Warns if the clusters may not be real.
inline void warn_of_structure(Clustering& result) {
  constexpr double least_silhouette = 0.25;
  const char* message = nullptr;
  if (result.criteria.size() == 1) {
    message = "the kernels are too few or too alike to choose a number of clusters";
  } else if (!result.criteria.empty() && result.k == 1) {
    message = "no structure: one cluster fits the kernels as well as several do";
  } else if (!result.criteria.empty() && !gap_shows_structure(result.criteria)) {
    message = "by the gap statistic, chance could have made these clusters";
  } else if (result.scores.silhouette.value_or(1) < least_silhouette) {
    message = "the clusters overlap (silhouette under 0.25), so their borders say little";
  }
  if (message != nullptr) result.warnings.push_back({"no_structure", message});
}

/// Warns if fewer than three criteria voted for the chosen number of clusters.
inline void warn_of_vote(Clustering& result) {
  constexpr std::size_t clear_vote = 3;
  if (result.k < 2 || result.criteria.empty()) return;
  if (result.criteria[result.k - 1].votes.size() >= clear_vote) return;
  result.warnings.push_back({"split_vote",
                             "the criteria disagree on the number of clusters, so another run may "
                             "give another; set k to compare runs"});
}

inline void require_options_fit(const Points& points, const ClusterOptions& options) {
  require_method_fits(options.method, options.metric, rows_of(points));
  if (options.height && options.k != 0)
    throw Error{"give a number of clusters or a height, not both"};
  if (options.height && options.method == ClusterMethod::kmeans) {
    throw Error{"kmeans makes no hierarchy to cut at a height"};
  }
  const Points measured = normalised(points, options.metric);
  if (options.k != 0) require_clusters(measured, options.k);
}

/// Tries each number of clusters, and returns the partition that the criterion chooses. It also
/// fills in the result's `criteria` and `scores`.
inline Partition choose_partition(const Points& points, const Partitioner& partitioner,
                                  const ClusterOptions& options, Clustering& result) {
  const std::size_t most = most_clusters(points, options);
  std::vector<Partition> partitions;
  for (std::size_t k = 1; k <= most; ++k) {
    report_progress(options, "clustering for each k", k - 1, most);
    partitions.push_back(partitioner.split(k, {options.threads, {}}));
  }
  const std::vector<Gap> gap_by_k = gaps(partitioner.sorted_points(), most, options);
  result.criteria = criteria_of(points, partitions, gap_by_k, options);
  const std::size_t chosen = chosen_k(result.criteria, options.criterion, rows_of(points)) - 1;
  result.scores = result.criteria[chosen];
  return std::move(partitions[chosen]);
}

/// No criterion can choose between one cluster and two for a pair of kernels. On the fixed scale,
/// their similarity can.
inline bool is_unlike_pair(const FeatureMatrix& matrix) {
  constexpr double least_similarity = 0.5;
  const Points& points = matrix.values;
  return rows_of(points) == 2 && matrix.scale == Scale::fixed &&
         matrix.metric == Metric::euclidean &&
         similarity_at(std::sqrt(squared_distance(points, 0, points, 1))) < least_similarity;
}

/// `profile` holds the matrix's kernels, and helps to name the clusters. It is null if the rows are
/// plain points.
inline Clustering cluster_matrix(const FeatureMatrix& matrix, const ClusterOptions& options,
                                 const Profile* profile) {
  const Points& points = matrix.values;
  require_options_fit(points, options);
  const Partitioner partitioner{points, options};
  Clustering result;
  static_cast<Basis&>(result) = matrix;
  result.method = options.method;
  result.kernels = matrix.kernels;
  result.linkage = partitioner.linkage();
  for (Eigen::Index i = 0; i < result.linkage.rows(); ++i)
    result.heights.push_back(result.linkage(i, 2));

  Partition partition;
  const bool splits_pair = profile != nullptr && options.most_k > 1 && is_unlike_pair(matrix);
  const std::size_t k = options.k == 0 && splits_pair ? 2 : options.k;
  if (k == 0 && !options.height) {
    partition = choose_partition(points, partitioner, options, result);
  } else {
    partition = options.height ? partition_of(cut_at_height(result.linkage, *options.height))
                               : partitioner.split(k, options);
    result.scores = score(points, partition, options.metric, options);
  }
  result.k = partition.k;
  result.inertia = inertia(points, partition);
  result.clusters = describe_clusters(matrix, partition, profile);
  for (std::size_t i = 0; i < rows_of(points); ++i)
    result.labels[matrix.kernels[i]] = partition.labels[i];
  warn_of_structure(result);
  if (options.criterion == Criterion::vote) warn_of_vote(result);
  return result;
}

}  // namespace akin::detail
