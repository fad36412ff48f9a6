// Which of a profile's features a report shows.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include <akin/detail/compare/axes.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/features.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

using FeatureValues = std::map<std::string, double>;

/// Each kernel's features: all that it has, or only those that `names` selects.
inline std::vector<FeatureValues> shown_features(const Profile& profile,
                                                 const FeatureNames& names) {
  std::vector<FeatureValues> shown;
  ComparedKernels members;
  for (const Kernel& kernel : profile.kernels()) {
    shown.push_back(features(kernel));
    if (!names.empty()) members.push_back({&kernel, kernel.counts(), false});
  }
  if (names.empty()) return shown;
  std::set<std::string, std::less<>> wanted;
  for (const Axis& axis : named_axes(names, members)) wanted.emplace(axis.feature.name);
  for (FeatureValues& values : shown)
    keep_keys(values, [&](const std::string& feature) { return wanted.count(feature) != 0; });
  return shown;
}

}  // namespace akin::detail
