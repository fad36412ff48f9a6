// Tells whether a kernel has a feature set, why it lacks one, and how precise its values are.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/profile/set_definitions.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// Returns whether the counts give the set's first feature, with enough evidence.
inline bool has_set(const Counts& counts, const FeatureSet& set) {
  if (is_table(set)) {
    const auto first = counts.upper_bound(table_prefix);
    return first != counts.end() && starts_with(first->first, table_prefix);
  }
  return feature_value(counts, set.features.front()).has_value() &&
         denominator(counts, set.features.front()) >= set.least_evidence;
}

/// Returns the version of the set that the kernel was recorded with, or that of `set` if the
/// kernel's origin doesn't say.
inline int recorded_version(const Kernel& kernel, const FeatureSet& set) {
  if (kernel.origin == nullptr) return set.version;
  if (const FeatureSet* own = find_definition(kernel.origin->feature_sets, set.name))
    return own->version;
  const auto recorded = kernel.origin->set_versions.find(set.name);
  return recorded != kernel.origin->set_versions.end() ? recorded->second : set.version;
}

inline std::string why_no_topdown(const Kernel& kernel, const std::string& note) {
  if (kernel.origin->metadata.count(cores_key) == 0) return note;
  if (find_count(kernel.counts(), impossible_topdown) != nullptr) {
    return "its counters gave impossible top-down shares";
  }
  return "some top-down events never had their turn or made no sense; give it more CPU time, or "
         "merge the runs of all passes";
}

/// Returns whether the CPU spent over half of the kernel's time launching, copying or waiting for a
/// GPU. It then mostly spins in the driver, which says nothing about the kernel.
inline bool waits_for_gpu(const Kernel& kernel) {
  double excess = 0;
  for (const Batch& batch : kernel.batches) {
    excess += count_or_zero(batch.counts, gpu_host_seconds) - batch.seconds / 2;
  }
  return excess > 0;
}

inline constexpr const char* waiting_reason = "its CPU mostly waits for the GPU";

inline const BackendStatus* find_backend(const Kernel& kernel, const FeatureSet& set) {
  if (kernel.origin == nullptr) return nullptr;
  for (const BackendStatus& backend : kernel.origin->backends) {
    if (backend.name == set.backend) return &backend;
  }
  return nullptr;
}

/// Returns why a kernel lacks a user-defined set whose back end did run.
inline std::string why_uncounted(const Kernel& kernel, const FeatureSet& set) {
  if (SampleSplit{kernel}.is_interleaved) return interleaved_reason;
  const Feature& first = set.features.front();
  const std::string per = first.per.empty() ? first.name + weight_suffix : first.per;
  const Counts counts = kernel.counts();
  if (feature_value(counts, first))
    return fmt::format("its count {} is under {:g}; give it more calls or a larger problem", per,
                       set.least_evidence);
  if (denominator(counts, first) > 0) return fmt::format("{} was not counted for it", first.name);
  return fmt::format("it has no {}, by which {} is divided", per, first.name);
}

/// Returns why a kernel lacks a set, with the remedy if there is one.
inline std::string why_absent(const Kernel& kernel, const FeatureSet& set) {
  const SetTraits traits = traits_of(set);
  if (is_builtin(set) && traits.device == Device::cpu && waits_for_gpu(kernel))
    return waiting_reason;
  if (const BackendStatus* backend = find_backend(kernel, set)) {
    if (!backend->available) {
      return fmt::format("the {} back end did not run: {}", backend->name, backend->reason);
    }
    if (!is_builtin(set)) return why_uncounted(kernel, set);
    if (const char* reason = why_unattributed(kernel);
        reason != nullptr && traits.device == Device::cpu)
      return reason;
    if (set.name == topdown_set_name && SampleSplit{kernel}.is_delegated()) return delegated_reason;
    if (set.name == topdown_set_name) return why_no_topdown(kernel, backend->reason);
    if (traits.device == Device::gpu) {
      return fmt::format("no GPU launch of it was counted ({})", backend->reason);
    }
    if (set.name == estimated_set_name && has_set(kernel.counts(), sampled_set())) {
      return "it was recorded by an akin that made no estimates; measure it again";
    }
    return why_few_samples(kernel);
  }
  if (!is_builtin(set) && feature_value(kernel.counts(), set.features.front()))
    return why_uncounted(kernel, set);
  std::string reason = fmt::format("no {} values were recorded", set.name);
  if (!traits.remedy.empty()) append_item(reason, traits.remedy, "; ");
  return reason;
}

inline bool backend_ran(const Kernel& kernel, const FeatureSet& set) {
  const BackendStatus* backend = find_backend(kernel, set);
  return backend != nullptr && backend->available;
}

/// Returns why a kernel has none of akin's own sets. To stay short, the reason omits the sets of a
/// device that the kernel never used, and top-down where the sampler ran in its place.
inline std::string why_no_builtin_set(const Kernel& kernel) {
  if (find_count(kernel.counts(), gpu_launches) != nullptr) {
    const bool is_imported = kernel.origin == nullptr || kernel.origin->backends.empty();
    return why_absent(kernel, is_imported ? gpu_sol_set() : gpu_traffic_set());
  }
  if (waits_for_gpu(kernel)) return waiting_reason;
  if (const char* reason = why_unattributed(kernel);
      reason != nullptr && backend_ran(kernel, topdown_set()))
    return reason;
  if (backend_ran(kernel, sampled_set()) && !backend_ran(kernel, topdown_set()))
    return why_absent(kernel, sampled_set());
  return fmt::format("{}; {}", why_absent(kernel, topdown_set()),
                     why_absent(kernel, sampled_set()));
}

/// Returns why a kernel has no feature set at all, of akin's own or of those that its run defines.
inline std::string why_no_features(const Kernel& kernel) {
  std::string reasons = why_no_builtin_set(kernel);
  if (kernel.origin == nullptr) return reasons;
  for (const FeatureSet& set : kernel.origin->feature_sets) {
    if (!set.only_if_named) append_item(reasons, why_absent(kernel, set), "; ");
  }
  return reasons;
}

/// Returns whether the kernel has a set that one of these back ends can measure too.
template <class Names>
bool can_be_measured_by(const Kernel& kernel, const Names& backends) {
  const Counts counts = kernel.counts();
  const bool has_pmu = backends.count("topdown") > 0;
  return (has_set(counts, sampled_set()) && backends.count("sampler") > 0) ||
         (has_set(counts, topdown_set()) && has_pmu) ||
         (has_set(counts, counters_set()) && (has_pmu || backends.count("papi") > 0));
}

/// Returns the kernel's counts with one batch left out, for each batch that contributes to the set.
/// Their spread gives the jackknife estimate of the error. The list is empty if fewer than two
/// batches contribute.
inline std::vector<Counts> jackknife_counts(const Kernel& kernel, const FeatureSet& set) {
  const Counts all = kernel.counts();
  std::vector<Counts> remainders;
  for (const Batch& batch : kernel.batches) {
    const bool lacks_set = is_table(set) ? !has_set(batch.counts, set)
                                         : denominator(batch.counts, set.features.front()) <= 0;
    if (lacks_set) continue;
    add_counts(remainders.emplace_back(all), batch.counts, -1);
  }
  if (remainders.size() < 2) remainders.clear();
  return remainders;
}

/// Returns the jackknife standard error of the kernel's features in one set, as a distance.
inline double standard_error(const Kernel& kernel, const FeatureSet& set) {
  const Counts all = kernel.counts();
  const std::vector<Counts> remainders = jackknife_counts(kernel, set);
  double squares = 0;
  for (const Feature& feature : set.features) {
    const auto whole = feature_value(all, feature);
    for (const Counts& remainder : remainders) {
      const auto part = feature_value(remainder, feature);
      if (!whole || !part) continue;
      squares += std::pow(coordinate(feature, *part) - coordinate(feature, *whole), 2);
    }
  }
  const auto batches = static_cast<double>(remainders.size());
  return remainders.empty() ? 0 : std::sqrt(squares * (batches - 1) / batches);
}

}  // namespace akin::detail
