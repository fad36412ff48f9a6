// Says why two kernels are as similar as they are.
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

/// One feature's part in a distance.
struct Contribution {
  std::string feature;
  double a = 0;            ///< The first kernel's value, as `features` gives it.
  double b = 0;            ///< The second kernel's.
  double share = 0;        ///< Of the squared distance.
  std::string label = {};  ///< What a sentence calls the feature.
};

struct Explanation {
  std::string a;  ///< The first kernel's name.
  std::string b;  ///< The second kernel's.
  double similarity = 0;
  double distance = 0;
  /// Of the distance, from the spread between batches or runs. Absent if neither kernel has any.
  std::optional<double> standard_error;
  std::vector<std::string> sets;
  std::vector<Contribution> contributions;  ///< The largest share first.
  std::vector<Warning> warnings;
};

/// The similarity, what each feature adds to the distance, and the reasons for doubt.
[[nodiscard]] AKIN_API Explanation explain(const Kernel& a, const Kernel& b,
                                           const FeatureNames& features = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/explain.ipp>
#endif
