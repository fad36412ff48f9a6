// Lists akin's own feature sets, and finds sets by name.
#pragma once

#include <array>
#include <string_view>
#include <vector>

#include <akin/detail/features/sets/counters.hpp>
#include <akin/detail/features/sets/estimated.hpp>
#include <akin/detail/features/sets/gpu.hpp>
#include <akin/detail/features/sets/roofline.hpp>
#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/features/sets/table.hpp>
#include <akin/detail/features/sets/topdown.hpp>
#include <akin/model/origin.hpp>

namespace akin::detail {

/// Returns akin's sets in order of preference. They are never destroyed, because the profile is
/// written at exit. Each shared library may have its own copy, so compare sets by name and not by
/// address.
inline const std::array<BuiltinSet, 9>& builtin_sets() {
  static const auto* const sets = new std::array<BuiltinSet, 9>{
      define_topdown_set(),      define_sampled_set(),  define_estimated_set(),
      define_counters_set(),     define_roofline_set(), define_table_set(),
      define_gpu_roofline_set(), define_gpu_sol_set(),  define_gpu_traffic_set()};
  return *sets;
}

inline const BuiltinSet* find_builtin_set(std::string_view name) {
  for (const BuiltinSet& set : builtin_sets()) {
    if (set.name == name) return &set;
  }
  return nullptr;
}

inline const BuiltinSet& topdown_set() { return *find_builtin_set(topdown_set_name); }
inline const BuiltinSet& sampled_set() { return *find_builtin_set(sampled_set_name); }
inline const BuiltinSet& estimated_set() { return *find_builtin_set(estimated_set_name); }
inline const BuiltinSet& counters_set() { return *find_builtin_set(counters_set_name); }
inline const BuiltinSet& gpu_sol_set() { return *find_builtin_set(gpu_sol_set_name); }
inline const BuiltinSet& gpu_traffic_set() { return *find_builtin_set(gpu_traffic_set_name); }

/// Only samples can be told apart by their loop, so this is the one set that a kernel's parts have.
inline const BuiltinSet& set_of_parts() { return sampled_set(); }

inline bool is_builtin(const FeatureSet& set) { return find_builtin_set(set.name) != nullptr; }

inline SetTraits traits_of(const FeatureSet& set) {
  const SetTraits* traits = find_builtin_set(set.name);
  return traits != nullptr ? *traits : SetTraits{};
}

/// Returns whether this is the `table` set, whose features are the columns of a plain CSV file.
inline bool is_table(const FeatureSet& set) { return set.features.empty(); }

/// Returns the heading of the CSV column that a `table` feature came from, or an empty string for
/// any other feature.
inline std::string_view column_heading(std::string_view feature) {
  return starts_with(feature, table_prefix) ? feature.substr(table_prefix.size())
                                            : std::string_view{};
}

using FeatureSets = std::vector<const FeatureSet*>;

/// Returns akin's own sets, followed by those that the origin defines. The origin may be null.
inline FeatureSets sets_known_to(const Origin* origin) {
  FeatureSets sets;
  for (const BuiltinSet& set : builtin_sets()) sets.push_back(&set);
  if (origin == nullptr) return sets;
  for (const FeatureSet& set : origin->feature_sets) sets.push_back(&set);
  return sets;
}

inline const FeatureSet* find_set(const FeatureSets& sets, std::string_view name) {
  for (const FeatureSet* set : sets) {
    if (set->name == name) return set;
  }
  return nullptr;
}

}  // namespace akin::detail
