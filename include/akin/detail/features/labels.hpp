// Finds the words for a feature in sentences and charts.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>

#include <akin/detail/features/builtin_sets.hpp>

namespace akin::detail {

/// Returns the last part of a feature's name, with spaces for its underscores.
inline std::string words_in_name(std::string_view feature) {
  std::string words{feature.substr(feature.find('.') + 1)};
  std::replace(words.begin(), words.end(), '_', ' ');
  return words;
}

inline std::string default_label(std::string_view feature) {
  if (const std::string_view heading = column_heading(feature); !heading.empty())
    return std::string{heading};
  return (starts_with(feature, gpu_prefix) ? "GPU " : "") + words_in_name(feature);
}

inline std::string label_of(const Feature& feature) {
  return feature.label.empty() ? default_label(feature.name) : feature.label;
}

/// Returns the label of a feature of a kernel with this origin, which may be null.
inline std::string label_of(std::string_view name, const Origin* origin) {
  if (const FeatureSet* set = find_set(sets_known_to(origin), set_name(name))) {
    for (const Feature& feature : set->features) {
      if (feature.name == name) return label_of(feature);
    }
  }
  return default_label(name);
}

/// Looks a feature up in `Basis::feature_labels`. A matrix that the user built may lack the entry,
/// and then the built-in or default label is used.
inline std::string label_in(const std::map<std::string, std::string>& labels,
                            const std::string& feature) {
  const auto label = labels.find(feature);
  return label != labels.end() ? label->second : label_of(feature, nullptr);
}

}  // namespace akin::detail
