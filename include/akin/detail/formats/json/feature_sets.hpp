// Reads the definitions of a run's feature sets.
#pragma once

#include <vector>

#include <akin/detail/features/validation.hpp>
#include <akin/detail/formats/json/value.hpp>

namespace akin::detail {

inline Feature read_feature(const JsonValue& json) {
  Feature feature;
  feature.name = json["name"].text();
  feature.per = json["per"].text_or_empty();
  feature.numerator = json["numerator"].text_or_empty();
  feature.label = json["label"].text_or_empty();
  feature.part_of = json["part_of"].text_or_empty();
  json["weight"].read_if_present(feature.weight, &JsonValue::number);
  json["most"].read_if_present(feature.most, &JsonValue::number);
  json["knee"].read_if_present(feature.knee, &JsonValue::number);
  json["depends_on_cpu"].read_if_present(feature.depends_on_cpu, &JsonValue::flag);
  json["diff_factor"].read_if_present(feature.diff_factor, &JsonValue::number);
  json["since"].read_if_present(feature.since, &JsonValue::version);
  return feature;
}

inline FeatureSet read_feature_set(const JsonValue& json) {
  FeatureSet set{json["name"].text()};
  set.features = json["features"].items(read_feature, most_features_in_set);
  set.backend = json["backend"].text_or_empty();
  json["version"].read_if_present(set.version, &JsonValue::version);
  json["least_evidence"].read_if_present(set.least_evidence, &JsonValue::number);
  json["only_if_named"].read_if_present(set.only_if_named, &JsonValue::flag);
  return set;
}

inline std::vector<FeatureSet> read_feature_sets(const JsonValue& json) {
  std::vector<FeatureSet> sets = json.items(read_feature_set, most_defined_sets);
  validate_sets(sets);
  return sets;
}

}  // namespace akin::detail
