// Compares and combines the user-defined feature sets of different runs.
#pragma once

#include <algorithm>
#include <string_view>
#include <vector>

#include <akin/model/origin.hpp>

namespace akin::detail {

inline const FeatureSet* find_definition(const std::vector<FeatureSet>& sets,
                                         std::string_view name) {
  for (const FeatureSet& set : sets) {
    if (set.name == name) return &set;
  }
  return nullptr;
}

/// Returns whether one of the origin's user-defined sets has a feature of this name.
inline bool defines_feature(const Origin& origin, std::string_view name) {
  for (const FeatureSet& set : origin.feature_sets) {
    for (const Feature& feature : set.features) {
      if (feature.name == name) return true;
    }
  }
  return false;
}

/// Ignores the features' labels, since they change no result.
inline bool is_same_feature(const Feature& a, const Feature& b) {
  return a.name == b.name && a.per == b.per && a.numerator == b.numerator && a.weight == b.weight &&
         a.most == b.most && a.knee == b.knee && a.depends_on_cpu == b.depends_on_cpu &&
         a.diff_factor == b.diff_factor && a.part_of == b.part_of && a.since == b.since;
}

inline bool is_same_definition(const FeatureSet& a, const FeatureSet& b) {
  return a.version == b.version && a.least_evidence == b.least_evidence &&
         a.only_if_named == b.only_if_named &&
         std::equal(a.features.begin(), a.features.end(), b.features.begin(), b.features.end(),
                    is_same_feature);
}

/// Returns whether every set that both origins define has the same definition in both.
inline bool define_sets_alike(const Origin& a, const Origin& b) {
  for (const FeatureSet& set : a.feature_sets) {
    const FeatureSet* other = find_definition(b.feature_sets, set.name);
    if (other != nullptr && !is_same_definition(set, *other)) return false;
  }
  return true;
}

/// Adds the sets whose names are new.
inline void add_definitions(std::vector<FeatureSet>& sets, const std::vector<FeatureSet>& more) {
  for (const FeatureSet& set : more) {
    if (find_definition(sets, set.name) == nullptr) sets.push_back(set);
  }
}

}  // namespace akin::detail
