// Which of a profile's features a report shows.
#pragma once

#include <iterator>
#include <map>
#include <string>
#include <vector>

#include <akin/analysis/axes.hpp>
#include <akin/model/features.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

using FeatureValues = std::map<std::string, double>;

/// Each kernel's features: all that it has, or only those that `names` selects.
inline std::vector<FeatureValues> shown_features(const Profile& profile,
                                                 const FeatureNames& names) {
  std::vector<FeatureValues> shown;
  Subjects subjects;
  for (const Kernel& kernel : profile.kernels()) {
    shown.push_back(features(kernel));
    if (!names.empty()) subjects.push_back({&kernel, kernel.counts(), false});
  }
  if (names.empty()) return shown;
  Axes axes = named_axes(names, subjects);
  for (FeatureValues& values : shown) {
    for (auto value = values.begin(); value != values.end();) {
      value = find_axis(axes, value->first) != nullptr ? std::next(value) : values.erase(value);
    }
  }
  return shown;
}

}  // namespace akin::detail
