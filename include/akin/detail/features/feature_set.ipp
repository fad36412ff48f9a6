// Builds the definition of a feature set.
#pragma once

#include <string_view>

#include <akin/model/feature_set.hpp>

namespace akin {

AKIN_API Feature& FeatureSet::add(std::string_view feature_name, std::string_view per) {
  Feature& feature = features.emplace_back();
  feature.name = feature_name;
  feature.per = per;
  return feature;
}

}  // namespace akin
