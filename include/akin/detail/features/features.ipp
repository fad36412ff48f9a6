// Implements `features`.
#pragma once

#include <map>
#include <string>

#include <akin/model/features.hpp>

#include <akin/detail/features/features.hpp>

namespace akin {

AKIN_API std::map<std::string, double> features(const Kernel& kernel) {
  const detail::KernelCounts counts{kernel};
  std::map<std::string, double> values;
  for (const FeatureSet* set : detail::sets_known_to(kernel.origin.get())) {
    if (!detail::has_part_of_set(counts, *set)) continue;
    for (const Feature& feature : set->features) {
      if (const auto value = detail::feature_value(counts, feature))
        values.emplace(feature.name, *value);
    }
  }
  // Any other count with a weight is a ratio too, though no set compares it.
  detail::CountsView{counts}.for_each_name("", [&](const std::string& name) {
    const auto value = detail::ratio_value(counts, name);
    if (value && (kernel.origin == nullptr || !detail::defines_feature(*kernel.origin, name)))
      values.emplace(name, *value);
  });
  return values;
}

}  // namespace akin
