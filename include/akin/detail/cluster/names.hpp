// Adds to the names of clusters what sets them apart.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <akin/analysis/feature_matrix.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/numeric/points.hpp>

namespace akin::detail {

/// What a cluster's name calls each column. The names of akin's own features are shorter than their
/// labels, and are documented, so those are used.
inline std::vector<std::string> words_for_columns(const FeatureMatrix& matrix) {
  std::vector<std::string> words;
  words.reserve(matrix.features.size());
  for (const std::string& feature : matrix.features) {
    const bool is_users =
        find_builtin_set(set_name(feature)) == nullptr && matrix.feature_labels.count(feature) != 0;
    words.push_back(is_users ? matrix.feature_labels.at(feature) : words_in_name(feature));
  }
  return words;
}

/// Such as "higher retiring": where a centre lies furthest from `usual`, in a feature that its name
/// doesn't mention yet.
inline std::string trait_of(const Points& centres, std::size_t own, const Points& usual,
                            const std::vector<std::string>& columns, const std::string& name) {
  std::string trait;
  double most = 0;
  for (std::size_t axis = 0; axis < columns.size(); ++axis) {
    const double excess = centres(as_index(own), as_index(axis)) - usual(0, as_index(axis));
    const std::string& words = columns[axis];
    if (std::abs(excess) <= most || (' ' + name + ',').find(' ' + words + ',') != std::string::npos)
      continue;
    most = std::abs(excess);
    trait = (excess > 0 ? "higher " : "lower ") + words;
  }
  return trait;
}

/// Clusters that would share a name get a trait or two each, which compare them with one another.
inline void tell_apart(std::vector<std::string>& names, const Points& centres,
                       const std::vector<std::string>& columns) {
  constexpr int most_traits = 2;
  for (int round = 0; round < most_traits; ++round) {
    std::map<std::string, std::vector<std::size_t>> namesakes;
    for (std::size_t i = 0; i < names.size(); ++i) namesakes[names[i]].push_back(i);
    for (const auto& [name, clusters] : namesakes) {
      const Points theirs = rows_at(centres, clusters);
      const Points usual = centroids(theirs, one_cluster(theirs));
      for (const std::size_t cluster : clusters) {
        const std::string trait = trait_of(centres, cluster, usual, columns, name);
        if (!trait.empty()) append_item(names[cluster], trait);
      }
    }
  }
  for (std::string& name : names) {
    if (name.empty()) name = names.size() == 1 ? "all kernels" : "other kernels";
  }
}

}  // namespace akin::detail
