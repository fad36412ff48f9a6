// From a kernel's counts to its features.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/features/sets/counters.hpp>
#include <akin/detail/features/sets/estimated.hpp>
#include <akin/detail/features/sets/gpu.hpp>
#include <akin/detail/features/sets/roofline.hpp>
#include <akin/detail/features/sets/sampled.hpp>
#include <akin/detail/features/sets/table.hpp>
#include <akin/detail/features/sets/topdown.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// In order of preference.
inline constexpr std::array feature_sets{topdown_set,      sampled_set,  estimated_set,
                                         counters_set,     roofline_set, table_set,
                                         gpu_roofline_set, gpu_sol_set,  gpu_traffic_set};

inline const FeatureSet* find_set(std::string_view name) {
  for (const FeatureSet& set : feature_sets) {
    if (set.name == name) return &set;
  }
  return nullptr;
}

[[gnu::cold, gnu::noinline]] inline bool has_set(const Counts& counts, const FeatureSet& set) {
  if (is_table(set)) {
    const auto first = counts.upper_bound(table_prefix);
    return first != counts.end() && starts_with(first->first, table_prefix);
  }
  return feature_value(counts, *set.first).has_value() &&
         denominator(counts, *set.first) >= set.least_evidence;
}

/// A kernel that doesn't say is taken to be of the present one.
[[gnu::cold]] inline int recorded_version(const Kernel& kernel, const FeatureSet& set) {
  if (kernel.origin == nullptr) return set.version;
  const auto recorded = kernel.origin->set_versions.find(std::string{set.name});
  return recorded != kernel.origin->set_versions.end() ? recorded->second : set.version;
}

[[gnu::cold]] inline std::string why_no_topdown(const Kernel& kernel, const std::string& note) {
  if (kernel.origin->metadata.count(cores_key) == 0) return note;
  if (find_count(kernel.counts(), impossible_topdown) != nullptr) {
    return "its counters gave impossible top-down shares";
  }
  return "some top-down events never had their turn or made no sense; give it more CPU time, or "
         "merge the runs of all passes";
}

/// The host of such a kernel spins in the driver, which says nothing about the kernel.
[[gnu::cold]] inline bool waits_for_gpu(const Kernel& kernel) {
  double excess = 0;
  for (const Batch& batch : kernel.batches) {
    excess += count_or_zero(batch.counts, gpu_host_seconds) - batch.seconds / 2;
  }
  return excess > 0;
}

inline constexpr const char* waiting_reason = "its CPU mostly waits for the GPU";

[[gnu::cold]] inline const BackendStatus* find_backend(const Kernel& kernel,
                                                       const FeatureSet& set) {
  if (kernel.origin == nullptr) return nullptr;
  for (const BackendStatus& backend : kernel.origin->backends) {
    if (backend.name == set.backend) return &backend;
  }
  return nullptr;
}

/// Why a kernel lacks a set, with the remedy if there is one.
[[gnu::cold]] inline std::string why_absent(const Kernel& kernel, const FeatureSet& set) {
  if (set.device == Device::cpu && waits_for_gpu(kernel)) return waiting_reason;
  if (const BackendStatus* backend = find_backend(kernel, set)) {
    if (!backend->available) {
      return fmt::format("the {} back end did not run: {}", backend->name, backend->reason);
    }
    if (const char* reason = why_unowned(kernel); reason != nullptr && set.device == Device::cpu)
      return reason;
    if (set.name == topdown_set.name && SampleSplit{kernel}.is_delegated()) return delegated_reason;
    if (set.name == topdown_set.name) return why_no_topdown(kernel, backend->reason);
    if (set.device == Device::gpu) {
      return fmt::format("no GPU launch of it was counted ({})", backend->reason);
    }
    if (set.name == estimated_set.name && has_set(kernel.counts(), sampled_set)) {
      return "it was recorded by an akin that made no estimates; measure it again";
    }
    return why_few_samples(kernel);
  }
  std::string reason = fmt::format("no {} values were recorded", set.name);
  if (!set.remedy.empty()) append_item(reason, set.remedy, "; ");
  return reason;
}

[[gnu::cold]] inline bool backend_ran(const Kernel& kernel, const FeatureSet& set) {
  const BackendStatus* backend = find_backend(kernel, set);
  return backend != nullptr && backend->available;
}

/// For a kernel that has no set. Those of a device that it never used would only be noise, and so
/// would top-down's absence where the sampler stands in for it.
[[gnu::cold]] inline std::string why_featureless(const Kernel& kernel) {
  if (find_count(kernel.counts(), gpu_launches) != nullptr) {
    return why_absent(kernel, kernel.origin == nullptr || kernel.origin->backends.empty()
                                  ? gpu_sol_set
                                  : gpu_traffic_set);
  }
  if (waits_for_gpu(kernel)) return waiting_reason;
  if (const char* reason = why_unowned(kernel);
      reason != nullptr && backend_ran(kernel, topdown_set))
    return reason;
  if (backend_ran(kernel, sampled_set) && !backend_ran(kernel, topdown_set))
    return why_absent(kernel, sampled_set);
  return fmt::format("{}; {}", why_absent(kernel, topdown_set), why_absent(kernel, sampled_set));
}

/// The kernel's counts without one batch, for each batch that has a part in the set. Their spread
/// is the jackknife's estimate of the error. Empty if there are fewer than two such batches.
[[gnu::cold]] inline std::vector<Counts> jackknife_counts(const Kernel& kernel,
                                                          const FeatureSet& set) {
  const Counts all = kernel.counts();
  std::vector<Counts> remainders;
  for (const Batch& batch : kernel.batches) {
    if (is_table(set) ? !has_set(batch.counts, set) : denominator(batch.counts, *set.first) <= 0)
      continue;
    add_counts(remainders.emplace_back(all), batch.counts, -1);
  }
  if (remainders.size() < 2) remainders.clear();
  return remainders;
}

/// How far from its true place, as a distance, the kernel's features may be expected to lie.
[[gnu::cold]] inline double standard_error(const Kernel& kernel, const FeatureSet& set) {
  const Counts all = kernel.counts();
  const std::vector<Counts> remainders = jackknife_counts(kernel, set);
  double squares = 0;
  for (const Feature& feature : set) {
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
