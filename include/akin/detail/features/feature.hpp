// Computes a feature's value from a kernel's counts and the feature's definition.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include <akin/detail/profile/counts_view.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/counts.hpp>
#include <akin/model/feature_set.hpp>

namespace akin::detail {

/// The version in `Origin::set_versions` of values that another tool derived by its own formulas.
inline constexpr int imported_version = 0;

/// Returns the count `NAME.weight` if there is one, as there is for an imported ratio, and
/// otherwise the count `per`.
inline double denominator(CountsView view, std::string_view name, std::string_view per) {
  if (const auto cell = view.cell(name)) return cell->weight;
  const Counts& counts = view.counts;
  // The weight sorts just after its value, so it can be found without building its name.
  for (auto count = counts.upper_bound(name);
       count != counts.end() && starts_with(count->first, name); ++count) {
    if (std::string_view{count->first}.substr(name.size()) == weight_suffix) return count->second;
  }
  return count_or_zero(counts, per);
}

inline double denominator(CountsView counts, const Feature& feature) {
  return denominator(counts, feature.name, feature.per);
}

/// Returns the value of a ratio, or nothing if a count is missing or the denominator is too small.
/// The arguments mean the same as the fields of `Feature` with these names.
inline std::optional<double> ratio_value(CountsView counts, std::string_view name,
                                         std::string_view per = {},
                                         std::string_view numerator = {}) {
  if (const auto cell = counts.cell(name)) return cell->value;
  constexpr double largest_ratio = 1e50;  // so that no sum of squares overflows
  const double* dividend = find_count(counts, name);
  if (dividend == nullptr && !numerator.empty()) dividend = find_count(counts, numerator);
  if (dividend == nullptr) return std::nullopt;
  const double divisor = denominator(counts, name, per);
  if (!is_finite(*dividend) || !is_finite(divisor)) return std::nullopt;
  if (divisor <= std::abs(*dividend) / largest_ratio) return std::nullopt;
  return ratio_or_zero(*dividend, divisor);
}

/// Returns the feature's share or ratio, as reports show it.
inline std::optional<double> feature_value(CountsView counts, const Feature& feature) {
  return ratio_value(counts, feature.name, feature.per, feature.numerator);
}

/// Maps a value to the feature's fixed, weighted scale, on which distances are measured.
inline double coordinate(const Feature& feature, double value) {
  if (feature.knee == 0) return feature.weight * (value / feature.most);
  const double share = std::clamp(value / feature.most, 0.0, 1.0);
  return feature.weight * (1 + feature.knee) * share / (share + feature.knee);
}

}  // namespace akin::detail
