// Describes the clusters of a partition: their members, means, typical kernels and names.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/cluster_scores.hpp>
#include <akin/detail/cluster/distinct_names.hpp>
#include <akin/detail/cluster/majority_name.hpp>
#include <akin/detail/cluster/scores.hpp>
#include <akin/detail/limit/bottleneck.hpp>

namespace akin::detail {

/// Names a cluster by the bottleneck of its mean top-down shares and, if its kernels were sampled,
/// by what they do.
inline std::string name_of_cluster(const Cluster& cluster, const Profile* profile) {
  std::string by_counters = Bottleneck{cluster.means}.name();
  if (profile == nullptr || !can_have_activity((*profile)[cluster.typical])) return by_counters;
  std::vector<const Kernel*> kernels;
  kernels.reserve(cluster.kernels.size());
  for (const std::string& name : cluster.kernels) kernels.push_back(&(*profile)[name]);
  return kind_of_kernels(kernels, by_counters);
}

/// `profile` holds the matrix's kernels. It is null if the rows are plain points.
inline std::vector<Cluster> describe_clusters(const FeatureMatrix& matrix,
                                              const Partition& partition, const Profile* profile) {
  const Points centres = centroids(matrix.values, partition);
  const Points means = centroids(matrix.unscaled, partition);
  const std::vector<double> radius = radii(matrix.values, partition, centres);
  std::vector<Cluster> clusters(partition.k);
  std::vector<double> nearest(partition.k, huge_distance);
  for (std::size_t row = 0; row < matrix.kernels.size(); ++row) {
    const std::size_t label = partition.labels[row];
    clusters[label].kernels.push_back(matrix.kernels[row]);
    const double squares = squared_distance(matrix.values, row, centres, label);
    if (squares >= nearest[label]) continue;
    nearest[label] = squares;
    clusters[label].typical = matrix.kernels[row];
  }
  std::vector<std::string> names;
  for (std::size_t label = 0; label < partition.k; ++label) {
    Cluster& cluster = clusters[label];
    for (std::size_t axis = 0; axis < matrix.features.size(); ++axis) {
      cluster.means[matrix.features[axis]] = means(as_index(label), as_index(axis));
    }
    cluster.compactness = radius[label];
    double least = huge_distance;
    for (std::size_t other = 0; other < partition.k; ++other) {
      if (other != label) least = std::min(least, squared_distance(centres, label, centres, other));
    }
    if (partition.k > 1) cluster.separation = std::sqrt(least);
    names.push_back(name_of_cluster(cluster, profile));
  }
  make_names_distinct(names, centres, words_for_columns(matrix));
  for (std::size_t label = 0; label < partition.k; ++label) clusters[label].name = names[label];
  return clusters;
}

}  // namespace akin::detail
