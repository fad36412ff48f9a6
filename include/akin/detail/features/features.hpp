// Whether a kernel has a feature set, why not, and how sure its values are.
#pragma once

#include <algorithm>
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

[[gnu::noinline]] inline bool has_set(const Counts& counts, const FeatureSet& set) {
  if (is_table(set)) {
    const auto first = counts.upper_bound(table_prefix);
    return first != counts.end() && starts_with(first->first, table_prefix);
  }
  return feature_value(counts, set.features.front()).has_value() &&
         denominator(counts, set.features.front()) >= set.least_evidence;
}

/// The version of the set that the kernel was recorded with. If it doesn't say, that of `set`.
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

/// The host of such a kernel spins in the driver, which says nothing about the kernel.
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

/// For a set that a user defined, and whose back end ran.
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

/// Why a kernel lacks a set, with the remedy if there is one.
inline std::string why_absent(const Kernel& kernel, const FeatureSet& set) {
  const SetTraits traits = traits_of(set);
  if (is_builtin(set) && traits.device == Device::cpu && waits_for_gpu(kernel))
    return waiting_reason;
  if (const BackendStatus* backend = find_backend(kernel, set)) {
    if (!backend->available) {
      return fmt::format("the {} back end did not run: {}", backend->name, backend->reason);
    }
    if (!is_builtin(set)) return why_uncounted(kernel, set);
    if (const char* reason = why_unowned(kernel); reason != nullptr && traits.device == Device::cpu)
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
  std::string reason = fmt::format("no {} values were recorded", set.name);
  if (!traits.remedy.empty()) append_item(reason, traits.remedy, "; ");
  return reason;
}

inline bool backend_ran(const Kernel& kernel, const FeatureSet& set) {
  const BackendStatus* backend = find_backend(kernel, set);
  return backend != nullptr && backend->available;
}

/// For a kernel that has no set. Those of a device that it never used would only be noise, and so
/// would top-down's absence where the sampler stands in for it.
inline std::string why_featureless(const Kernel& kernel) {
  if (find_count(kernel.counts(), gpu_launches) != nullptr) {
    return why_absent(kernel, kernel.origin == nullptr || kernel.origin->backends.empty()
                                  ? gpu_sol_set()
                                  : gpu_traffic_set());
  }
  if (waits_for_gpu(kernel)) return waiting_reason;
  if (const char* reason = why_unowned(kernel);
      reason != nullptr && backend_ran(kernel, topdown_set()))
    return reason;
  if (backend_ran(kernel, sampled_set()) && !backend_ran(kernel, topdown_set()))
    return why_absent(kernel, sampled_set());
  return fmt::format("{}; {}", why_absent(kernel, topdown_set()),
                     why_absent(kernel, sampled_set()));
}

/// Whether the kernel has a set that one of these back ends can measure too.
template <class Names>
bool can_be_measured_by(const Kernel& kernel, const Names& backends) {
  const Counts counts = kernel.counts();
  const bool has_pmu = backends.count("topdown") > 0;
  return (has_set(counts, sampled_set()) && backends.count("sampler") > 0) ||
         (has_set(counts, topdown_set()) && has_pmu) ||
         (has_set(counts, counters_set()) && (has_pmu || backends.count("papi") > 0));
}

/// The kernel's counts without one batch, for each batch that has a part in the set. Their spread
/// is the jackknife's estimate of the error. Empty if there are fewer than two such batches.
inline std::vector<Counts> jackknife_counts(const Kernel& kernel, const FeatureSet& set) {
  const Counts all = kernel.counts();
  std::vector<Counts> remainders;
  for (const Batch& batch : kernel.batches) {
    if (is_table(set) ? !has_set(batch.counts, set)
                      : denominator(batch.counts, set.features.front()) <= 0)
      continue;
    add_counts(remainders.emplace_back(all), batch.counts, -1);
  }
  if (remainders.size() < 2) remainders.clear();
  return remainders;
}

/// How far from its true place, as a distance, the kernel's features may be expected to lie.
inline double standard_error(const Kernel& kernel, const FeatureSet& set) {
  const Counts all = kernel.counts();
  const std::vector<Counts> remainders = jackknife_counts(kernel, set);
  double squares = 0;
  for (const Feature& feature : set.features) {
    const auto whole = feature_value(all, feature);
    for (const Counts& remainder : remainders) {
      const auto part = feature_value(remainder, feature);
      if (!whole || !part) continue;
      squares += __builtin_pow(coordinate(feature, *part) - coordinate(feature, *whole), 2);
    }
  }
  const auto batches = static_cast<double>(remainders.size());
  return remainders.empty() ? 0 : __builtin_sqrt(squares * (batches - 1) / batches);
}

}  // namespace akin::detail
