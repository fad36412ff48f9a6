// Extends the names of clusters with the features that set them apart from each other.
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

/// Returns the words that a cluster's name uses for each column. A user's feature goes by its
/// label. akin's own features go by their names, which are documented and shorter than their
/// labels.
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

/// Returns a phrase such as "higher retiring", for the feature in which centre `own` lies furthest
/// from `usual`. Features that the cluster's name already mentions are passed over.
inline std::string trait_of(const Points& centres, std::size_t own, const Points& usual,
                            const std::vector<std::string>& columns, const std::string& name) {
  std::string trait;
  double most = 0;
  for (std::size_t axis = 0; axis < columns.size(); ++axis) {
    const double excess = centres(as_index(own), as_index(axis)) - usual(0, as_index(axis));
    const std::string& words = columns[axis];
    const bool is_mentioned = (' ' + name + ',').find(' ' + words + ',') != std::string::npos;
    if (std::abs(excess) <= most || is_mentioned) continue;
    most = std::abs(excess);
    trait = (excess > 0 ? "higher " : "lower ") + words;
  }
  return trait;
}

/// Adds up to two traits to each name that several clusters share. The traits compare those
/// clusters with one another.
inline void make_names_distinct(std::vector<std::string>& names, const Points& centres,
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
