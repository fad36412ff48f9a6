// A feature's value, from a kernel's counts and the feature's definition.
#pragma once

#include <algorithm>
#include <optional>
#include <string_view>

#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/counts.hpp>
#include <akin/model/feature_set.hpp>

namespace akin::detail {

/// Stands in `Origin::set_versions` for values that another tool derived, by its own formulas.
inline constexpr int imported_version = 0;

/// The count `NAME.weight` if there is one, as there is for an imported ratio, and else `per`.
inline double denominator(const Counts& counts, std::string_view name, std::string_view per) {
  // The weight sorts just after its value, so finding it takes no string to be built.
  for (auto count = counts.upper_bound(name);
       count != counts.end() && starts_with(count->first, name); ++count) {
    if (std::string_view{count->first}.substr(name.size()) == weight_suffix) return count->second;
  }
  return count_or_zero(counts, per);
}

inline double denominator(const Counts& counts, const Feature& feature) {
  return denominator(counts, feature.name, feature.per);
}

/// The value of a ratio. The arguments mean what the fields of `Feature` with their names do.
inline std::optional<double> ratio_value(const Counts& counts, std::string_view name,
                                         std::string_view per = {},
                                         std::string_view numerator = {}) {
  constexpr double largest_ratio = 1e50;  // so that no sum of squares overflows
  const double* above = find_count(counts, name);
  if (above == nullptr && !numerator.empty()) above = find_count(counts, numerator);
  const double below = denominator(counts, name, per);
  if (above == nullptr || !is_finite(*above) || !is_finite(below)) return std::nullopt;
  if (below <= __builtin_fabs(*above) / largest_ratio) return std::nullopt;
  return ratio_or_zero(*above, below);
}

/// The share or ratio itself, as people read it.
inline std::optional<double> feature_value(const Counts& counts, const Feature& feature) {
  return ratio_value(counts, feature.name, feature.per, feature.numerator);
}

/// The value on the fixed scale, where distances are taken.
inline double coordinate(const Feature& feature, double value) {
  if (feature.knee == 0) return feature.weight * (value / feature.most);
  const double share = std::clamp(value / feature.most, 0.0, 1.0);
  return feature.weight * (1 + feature.knee) * share / (share + feature.knee);
}

}  // namespace akin::detail
