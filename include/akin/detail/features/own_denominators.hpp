// Keeps a user-defined feature right in a sum of runs of which only some measure it.
//
// A run without the feature may still have one of its counts, such as `work.bytes`, and adding that
// would change the ratio. So each run's share of the denominator goes into `NAME.weight`.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/profile/set_definitions.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// Stores the feature's numerator and denominator under the feature's own names. `from` and `to`
/// may be the same.
inline void store_ratio(const Feature& feature, const Counts& from, Counts& to) {
  const double* numerator = find_count(from, feature.name);
  if (numerator == nullptr) numerator = find_count(from, feature.numerator);
  if (numerator != nullptr) to[feature.name] = *numerator;
  const double weight = denominator(from, feature);
  to[feature.name + weight_suffix] = weight;
}

/// The kernels of one run, which are about to be added to those of other runs.
struct Addend {
  const Origin* origin;
  std::vector<Kernel*> kernels;
};

inline Addend addend_of(Run& run) {
  Addend addend{&run.origin, {}};
  for (Kernel& kernel : run.kernels) addend.kernels.push_back(&kernel);
  return addend;
}

/// Returns whether the run defines the feature, and its back end ran.
inline bool measures_feature(const Origin& origin, const Feature& feature) {
  const FeatureSet* set = find_definition(origin.feature_sets, set_name(feature.name));
  if (set == nullptr) return false;
  for (const BackendStatus& backend : origin.backends) {
    if (backend.name == set->backend && !backend.available) return false;
  }
  return defines_feature(origin, feature.name);
}

/// Returns whether the feature's counts can simply be added: all runs measure it, and no kernel
/// has a `NAME.weight`, which would hide the others' denominators.
inline bool is_measured_alike(const std::vector<Addend>& addends, const Feature& feature) {
  const std::string weight = feature.name + weight_suffix;
  for (const Addend& addend : addends) {
    if (!measures_feature(*addend.origin, feature)) return false;
    for (const Kernel* kernel : addend.kernels) {
      for (const Batch& batch : kernel->batches) {
        if (find_count(batch.counts, weight) != nullptr) return false;
      }
    }
  }
  return true;
}

inline void store_own_denominator(const Addend& addend, const Feature& feature) {
  const std::string weight = feature.name + weight_suffix;
  const bool is_measured = measures_feature(*addend.origin, feature);
  for (Kernel* kernel : addend.kernels) {
    const Counts counts = kernel->counts();
    if (find_count(counts, weight) != nullptr) continue;
    const bool takes_part = is_measured || feature_value(counts, feature).has_value();
    for (Batch& batch : kernel->batches) {
      if (takes_part) {
        store_ratio(feature, batch.counts, batch.counts);
      } else {
        batch.counts[weight] = 0;
      }
    }
  }
}

/// Prepares runs for adding, so that each feature of the sum comes from the runs that measure it.
inline void store_own_denominators(const std::vector<Addend>& addends) {
  std::vector<FeatureSet> sets;
  for (const Addend& addend : addends) add_definitions(sets, addend.origin->feature_sets);
  for (const FeatureSet& set : sets) {
    for (const Feature& feature : set.features) {
      if (feature.per.empty() || is_measured_alike(addends, feature)) continue;
      for (const Addend& addend : addends) store_own_denominator(addend, feature);
    }
  }
}

}  // namespace akin::detail
