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
#include <akin/detail/numeric/quantile.hpp>

namespace akin::detail {

/// Returns whether the feature is a ratio that spans orders of magnitude, as those with a knee do.
inline bool has_long_tail(const std::string& name) {
  const FeatureSet* set = find_builtin_set(set_name(name));
  return set != nullptr &&
         std::any_of(set->features.begin(), set->features.end(), [&](const Feature& feature) {
           return feature.name == name && feature.knee > 0;
         });
}

/// Returns the cluster's means, but the median of each feature whose mean a single kernel could
/// decide.
inline Means usual_values(const Cluster& cluster, std::size_t label, const FeatureMatrix& matrix,
                          const Partition& partition) {
  Means usual = cluster.means;
  for (std::size_t axis = 0; axis < matrix.features.size(); ++axis) {
    if (!has_long_tail(matrix.features[axis])) continue;
    std::vector<double> values;
    for (std::size_t row = 0; row < partition.labels.size(); ++row) {
      if (partition.labels[row] == label)
        values.push_back(matrix.unscaled(as_index(row), as_index(axis)));
    }
    usual[matrix.features[axis]] = median(values);
  }
  return usual;
}

/// Names a cluster by the bottleneck that its `usual` features show and, if its kernels were
/// sampled, by what they do.
inline std::string name_of_cluster(const Cluster& cluster, const Means& usual,
                                   const Profile* profile) {
  std::string by_counters = Bottleneck{usual}.name();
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
    names.push_back(
        name_of_cluster(cluster, usual_values(cluster, label, matrix, partition), profile));
  }
  make_names_distinct(names, centres, words_for_columns(matrix));
  for (std::size_t label = 0; label < partition.k; ++label) clusters[label].name = names[label];
  return clusters;
}

}  // namespace akin::detail
