// Checks the feature sets that a back end, a file or a program defines.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/profile/set_definitions.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/printable.hpp>

namespace akin::detail {

inline constexpr std::size_t most_defined_sets = 16;
inline constexpr std::size_t most_features_in_set = 256;
inline constexpr std::size_t longest_text_in_set = 100;

inline bool is_plain_word(std::string_view text) {
  return !text.empty() &&
         text.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789_") == std::string_view::npos;
}

/// Returns whether akin uses this name as the prefix of its own sets, counts or CSV columns.
inline bool is_reserved_name(std::string_view name) {
  for (const char* prefix : {"label", "papi", "perf", "pmu", "sampler", "samples", "scopes", "size",
                             "threads", "unfinished", "work"}) {
    if (name == prefix) return true;
  }
  return starts_with(name, gpu_prefix) || find_builtin_set(name) != nullptr;
}

inline void validate_text(const FeatureSet& set, const std::string& text) {
  if (text.size() <= longest_text_in_set && printable(text) == text) return;
  fail("the names and labels of the feature set '{}' must be printable, and at most {} bytes long",
       printable(set.name.substr(0, longest_text_in_set)), longest_text_in_set);
}

inline void validate_number(const std::string& owner, const char* field, double value, double least,
                            double most) {
  if (is_finite(value) && value >= least && value <= most) return;
  fail("'{}' has {} = {}, but that must be from {:g} to {:g}", owner, field, value, least, most);
}

inline void validate_feature(const FeatureSet& set, const Feature& feature) {
  const std::string& name = feature.name;
  for (const std::string* text :
       {&name, &feature.per, &feature.numerator, &feature.label, &feature.part_of})
    validate_text(set, *text);
  if (!starts_with(name, set.name + '.') || !is_plain_word(name.substr(set.name.size() + 1))) {
    fail(
        "the feature '{}' must be named '{}.' and a word of lower-case letters, digits and "
        "underscores",
        name, set.name);
  }
  // Within these bounds, no distance overflows.
  validate_number(name, "weight", feature.weight, 0, 1e6);
  validate_number(name, "most", feature.most, 1e-18, 1e18);
  validate_number(name, "knee", feature.knee, 0, 1e6);
  validate_number(name, "diff_factor", feature.diff_factor, 0, 1e6);
  validate_number(name, "since", feature.since, 1, set.version);
  bool has_whole = feature.part_of.empty();
  for (const Feature& other : set.features) {
    if (&other != &feature && other.name == name) fail("the feature '{}' is defined twice", name);
    has_whole = has_whole || (other.name == feature.part_of && other.part_of.empty());
  }
  if (!has_whole) {
    fail("'{}' is part of '{}', which must be a feature of its set and no part itself", name,
         feature.part_of);
  }
}

inline void validate_set(const FeatureSet& set) {
  validate_text(set, set.name);
  validate_text(set, set.backend);
  if (!is_plain_word(set.name)) {
    fail(
        "the name of the feature set '{}' must be a word of lower-case letters, digits and "
        "underscores",
        set.name);
  }
  if (is_reserved_name(set.name))
    fail("akin keeps the name '{}' for itself; give the feature set another", set.name);
  if (set.features.empty() || set.features.size() > most_features_in_set) {
    fail("the feature set '{}' has {} features, but must have from 1 to {}", set.name,
         set.features.size(), most_features_in_set);
  }
  validate_number(set.name, "version", set.version, 1, 1e9);
  validate_number(set.name, "least_evidence", set.least_evidence, 0, largest_count);
  bool has_weight = false;
  for (const Feature& feature : set.features) {
    validate_feature(set, feature);
    has_weight = has_weight || feature.weight > 0;
  }
  if (!has_weight) fail("no feature of the set '{}' has a weight above 0", set.name);
}

inline void validate_set_count(std::size_t count) {
  if (count > most_defined_sets)
    fail("{} feature sets are defined, but akin takes at most {}", count, most_defined_sets);
}

/// Throws an `Error` that names the first fault.
inline void validate_sets(const std::vector<FeatureSet>& sets) {
  validate_set_count(sets.size());
  for (const FeatureSet& set : sets) {
    validate_set(set);
    if (find_definition(sets, set.name) != &set)
      fail("the feature set '{}' is defined twice", set.name);
  }
}

/// Throws if a feature needs a count that is not declared. That catches a misspelt name, which
/// would otherwise leave every kernel without the feature. Counts that don't start with the set's
/// name may come from another back end, and are not checked.
inline void require_declared_counts(const FeatureSet& set,
                                    const std::vector<std::string>& declared) {
  for (const Feature& feature : set.features) {
    const std::string numerator = feature.numerator.empty() ? feature.name : feature.numerator;
    const std::string denominator =
        feature.per.empty() ? feature.name + weight_suffix : feature.per;
    for (const std::string* count : {&numerator, &denominator}) {
      if (set_name(*count) == set.name && std::count(declared.begin(), declared.end(), *count) == 0)
        fail("the feature '{}' needs the count '{}', which is not declared", feature.name, *count);
    }
  }
}

}  // namespace akin::detail
