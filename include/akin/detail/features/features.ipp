#pragma once

#include <map>
#include <string>

#include <akin/model/features.hpp>

#include <akin/detail/features/features.hpp>

namespace akin {

AKIN_API std::map<std::string, double> features(const Kernel& kernel) {
  const Counts counts = kernel.counts();
  std::map<std::string, double> values;
  const auto keep = [&](const detail::Feature& feature) {
    if (const auto value = detail::feature_value(counts, feature)) {
      values.emplace(feature.name, *value);
    }
  };
  for (const detail::FeatureSet& set : detail::feature_sets) {
    if (detail::has_set(counts, set)) std::for_each(set.begin(), set.end(), keep);
  }
  for (const auto& count : counts) keep({count.first, {}});
  return values;
}

}  // namespace akin
