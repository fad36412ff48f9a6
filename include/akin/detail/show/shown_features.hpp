// Which of a profile's features a report shows.
#pragma once

#include <map>
#include <set>
#include <string>

#include <akin/detail/compare/axes.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/features.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

using FeatureValues = std::map<std::string, double>;

/// Gives each kernel's features: all that it has, or only those that some names select.
class ShownFeatures {
 public:
  ShownFeatures(const Profile& profile, const FeatureNames& names) {
    if (names.empty()) return;
    ComparedKernels members;
    members.reserve(profile.kernels().size());
    for (const Kernel& kernel : profile.kernels())
      members.push_back({&kernel, KernelCounts{kernel}, false});
    for (const Axis& axis : named_axes(names, members)) wanted_.emplace(axis.feature.name);
  }

  [[nodiscard]] FeatureValues of(const Kernel& kernel) const {
    FeatureValues values = features(kernel);
    if (!wanted_.empty())
      keep_keys(values, [&](const std::string& feature) { return wanted_.count(feature) != 0; });
    return values;
  }

 private:
  std::set<std::string> wanted_;  // empty if all are wanted
};

}  // namespace akin::detail
