// How a feature is defined: a ratio of two counts, with a fixed scale and weight.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>

#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail {

struct Feature {
  std::string_view name;  // also the name of the count above the line
  std::string_view per;   // the count below the line, unless an import brought its own weight
  double weight = 1;
  /// Stretches small shares, where a little changes a kernel's nature: a share of `knee` maps to
  /// about a half. Zero keeps the value as it is.
  double knee = 0;
  /// The feature that is compared instead of this one, if some kernel doesn't split it.
  std::string_view part_of = {};
  double most = 1;              // with a knee, the value that maps to 1
  std::string_view above = {};  // stands in for `name` as the count above the line
  int since = 1;                // the version of its set that first had it as it is defined now

  [[nodiscard]] constexpr Feature from_version(int version) const {
    Feature feature = *this;
    feature.since = version;
    return feature;
  }
};

/// When an analysis that names no features uses a set. A second choice stands in for the first
/// choices of its device, and not beside them.
enum class Choice { first, second, on_request };

enum class Device { cpu, gpu };

/// Stands in `Origin::set_versions` for values that another tool derived, by its own formulas.
inline constexpr int imported_version = 0;

struct FeatureSet {
  std::string_view name;
  int version;
  Choice choice;
  std::string_view backend;  // the one that measures the set, unless several can
  const Feature* first;      // a kernel that has this feature has the set
  std::size_t size;
  double least_evidence = 0;     // of the first feature's denominator
  std::string_view remedy = {};  // for a set without a back end of its own
  Device device = Device::cpu;

  [[nodiscard]] constexpr const Feature* begin() const { return first; }
  [[nodiscard]] constexpr const Feature* end() const { return first + size; }
};

[[gnu::cold]] inline double denominator(const Counts& counts, const Feature& feature) {
  // The weight sorts just after its value, so finding it takes no string to be built.
  for (auto count = counts.upper_bound(feature.name);
       count != counts.end() && starts_with(count->first, feature.name); ++count) {
    if (std::string_view{count->first}.substr(feature.name.size()) == weight_suffix) {
      return count->second;
    }
  }
  return count_or_zero(counts, feature.per);
}

/// The share or ratio itself, as people read it.
[[gnu::cold]] inline std::optional<double> feature_value(const Counts& counts,
                                                         const Feature& feature) {
  constexpr double largest_ratio = 1e50;  // so that no sum of squares overflows
  const double* above = find_count(counts, feature.name);
  if (above == nullptr && !feature.above.empty()) above = find_count(counts, feature.above);
  const double below = denominator(counts, feature);
  if (above == nullptr || !is_finite(*above) || !is_finite(below)) return std::nullopt;
  if (below <= __builtin_fabs(*above) / largest_ratio) return std::nullopt;
  return ratio_or_zero(*above, below);
}

/// The value on the fixed scale, where distances are taken.
inline double coordinate(const Feature& feature, double value) {
  if (feature.knee == 0) return feature.weight * value;
  const double share = std::clamp(value / feature.most, 0.0, 1.0);
  return feature.weight * (1 + feature.knee) * share / (share + feature.knee);
}

}  // namespace akin::detail
