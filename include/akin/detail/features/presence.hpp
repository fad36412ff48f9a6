// Tells which features of a set a kernel has, and whether they are enough to stand for the set.
// docs/analysis.md gives the rule.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// Returns the set's first feature of which the counts have the value or the denominator, or null.
/// That denominator is what `least_evidence` applies to.
inline const Feature* feature_of_evidence(CountsView counts, const FeatureSet& set) {
  for (const Feature& feature : set.features) {
    if (feature_value(counts, feature) || find_count(counts, feature.per) != nullptr)
      return &feature;
  }
  return nullptr;
}

/// Returns the amount of evidence for the set's values, such as the number of samples.
inline double evidence_for(CountsView counts, const FeatureSet& set) {
  const Feature* feature = feature_of_evidence(counts, set);
  return feature != nullptr ? denominator(counts, *feature) : 0;
}

/// Returns whether the counts give any of the set's features, with enough evidence.
inline bool has_part_of_set(CountsView counts, const FeatureSet& set) {
  const auto has_value = [&](const Feature& one) { return feature_value(counts, one).has_value(); };
  return std::any_of(set.features.begin(), set.features.end(), has_value) &&
         evidence_for(counts, set) >= set.least_evidence;
}

/// Returns a feature's value for comparing. Some tools give memory bound and core bound but not
/// backend bound, which is then their sum.
inline std::optional<double> compared_value(CountsView counts, const Feature& feature) {
  const std::optional<double> value = feature_value(counts, feature);
  if (value || feature.name != "topdown.backend_bound") return value;
  const auto memory = ratio_value(counts, "topdown.memory_bound", topdown_slots);
  const auto core = ratio_value(counts, "topdown.core_bound", topdown_slots);
  return memory && core ? std::optional{*memory + *core} : std::nullopt;
}

/// Returns whether the counts give one feature with enough evidence, whatever else they lack. The
/// feature may be a value that was imported under the set's name.
inline bool has_feature(CountsView counts, const FeatureSet& set, const Feature& feature) {
  if (!compared_value(counts, feature)) return false;
  if (set.least_evidence <= 0) return true;
  const Feature* evidence = feature_of_evidence(counts, set);
  return denominator(counts, evidence != nullptr ? *evidence : feature) >= set.least_evidence;
}

/// A choice among the features of one set: a flag for each, in the set's order.
using FeatureFlags = std::vector<bool>;

/// Flags the features that the counts give. None is flagged if the evidence is too small.
inline FeatureFlags features_present(CountsView counts, const FeatureSet& set) {
  FeatureFlags present(set.features.size());
  if (!has_part_of_set(counts, set)) return present;
  for (std::size_t i = 0; i < present.size(); ++i)
    present[i] = compared_value(counts, set.features[i]).has_value();
  return present;
}

inline FeatureFlags in_both(FeatureFlags first, const FeatureFlags& second) {
  for (std::size_t i = 0; i < first.size(); ++i) first[i] = first[i] && second[i];
  return first;
}

inline std::vector<std::string_view> flagged_names(const FeatureFlags& flags,
                                                   const FeatureSet& set) {
  std::vector<std::string_view> names;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (flags[i]) names.emplace_back(set.features[i].name);
  }
  return names;
}

/// Returns whether the feature `whole` has parts, and all of them are flagged.
inline bool has_all_parts(const FeatureFlags& flags, const FeatureSet& set, const Feature& whole) {
  bool has_parts = false;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    if (set.features[i].part_of != whole.name) continue;
    if (!flags[i]) return false;
    has_parts = true;
  }
  return has_parts;
}

/// Returns whether the flagged features include one of the groups that a set declares sufficient.
inline bool has_sufficient_group(const FeatureFlags& flags, const BuiltinSet& set) {
  if (set.sufficient_groups.empty()) return false;
  const std::vector<std::string_view> names = flagged_names(flags, set);
  const auto is_flagged = [&](std::string_view name) {
    return std::find(names.begin(), names.end(), name) != names.end();
  };
  return std::any_of(
      set.sufficient_groups.begin(), set.sufficient_groups.end(),
      [&](const auto& group) { return std::all_of(group.begin(), group.end(), is_flagged); });
}

/// Returns whether the flagged features are enough to stand for the set. A whole and its parts
/// count as one feature. The absence of a feature that came with a later version doesn't count, so
/// that a new version leaves older kernels their set.
inline bool stands_for_set(const FeatureFlags& flags, const FeatureSet& set) {
  if (std::find(flags.begin(), flags.end(), true) == flags.end()) return false;
  int oldest = set.version;
  for (const Feature& feature : set.features) oldest = std::min(oldest, feature.since);
  std::size_t present = 0;
  std::size_t absent = 0;
  for (std::size_t i = 0; i < flags.size(); ++i) {
    const Feature& feature = set.features[i];
    if (!feature.part_of.empty()) continue;
    if (flags[i] || has_all_parts(flags, set, feature)) {
      ++present;
    } else if (feature.since == oldest) {
      ++absent;
    }
  }
  if (present > absent) return true;
  // Half of a user's set will do, since a back end records no count that it never added to.
  const BuiltinSet* builtin = find_builtin_set(set.name);
  return builtin != nullptr ? has_sufficient_group(flags, *builtin)
                            : present > 0 && present == absent;
}

/// Returns whether the counts give enough of the set's features to stand for it.
inline bool has_set(CountsView counts, const FeatureSet& set) {
  if (is_table(set)) return counts.has_name_with(table_prefix);
  return stands_for_set(features_present(counts, set), set);
}

}  // namespace akin::detail
