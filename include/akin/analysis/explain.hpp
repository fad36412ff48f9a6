// Explains the similarity of two kernels, feature by feature.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/similarity.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

/// What one feature contributes to a distance.
struct Contribution {
  std::string feature;     ///< The feature's name.
  double a = 0;            ///< The first kernel's value, as `features` gives it.
  double b = 0;            ///< The second kernel's value.
  double share = 0;        ///< The feature's share of the squared distance, from 0 to 1.
  std::string label = {};  ///< What a sentence calls the feature.
};

/// Where the time of one kernel of an explanation goes.
struct TimeInCode {
  double seconds = 0;             ///< The kernel's self time.
  std::vector<Hotspot> hotspots;  ///< Its hot spots, as in `Kernel::hotspots`.
  std::vector<Kernel> parts;      ///< Its loop nests, as in `Kernel::parts`.
};

/// The result of `explain`.
struct Explanation {
  std::string a;          ///< The first kernel's name.
  std::string b;          ///< The second kernel's name.
  double similarity = 0;  ///< What `akin::similarity` gives for the two kernels.
  double distance = 0;    ///< What `akin::distance` gives for them.
  /// The standard error of the distance, from the spread between batches or runs. Absent if neither
  /// kernel has enough of those.
  std::optional<double> standard_error;
  std::vector<std::string> sets;  ///< The feature sets that were compared.
  /// One for each feature that both kernels have, the largest share first.
  std::vector<Contribution> contributions;
  std::vector<Warning> warnings;  ///< Reasons to doubt the comparison.
  TimeInCode time_of_a = {};      ///< The first kernel's hot spots and parts.
  TimeInCode time_of_b = {};      ///< The second kernel's.
};

/// Returns the similarity of two kernels, what each feature contributes to their distance, and any
/// reasons for doubt. It chooses features and throws as `distance` does.
[[nodiscard]] AKIN_API Explanation explain(const Kernel& a, const Kernel& b,
                                           const FeatureNames& features = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/explain.ipp>
#endif
