// Tells why a kernel lacks a feature set, and how precise the values are of one that it has.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/presence.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/profile/set_definitions.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// Returns the version of the set that the kernel was recorded with, or that of `set` if the
/// kernel's origin doesn't say.
inline int recorded_version(const Kernel& kernel, const FeatureSet& set) {
  if (kernel.origin == nullptr) return set.version;
  if (const FeatureSet* own = find_definition(kernel.origin->feature_sets, set.name))
    return own->version;
  const auto recorded = kernel.origin->set_versions.find(set.name);
  return recorded != kernel.origin->set_versions.end() ? recorded->second : set.version;
}

inline constexpr const char* impossible_topdown_reason =
    "its counters gave impossible top-down shares";

inline std::string why_no_topdown(const Kernel& kernel, const std::string& note) {
  if (kernel.origin->metadata.count(cores_key) == 0) return note;
  if (find_count(kernel.counts(), impossible_topdown) != nullptr) return impossible_topdown_reason;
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

/// Returns why the counts give none of the set's features with enough evidence.
inline std::string why_uncounted(CountsView counts, const FeatureSet& set) {
  const Feature* evidence = feature_of_evidence(counts, set);
  const Feature& feature = evidence != nullptr ? *evidence : set.features.front();
  const std::string per = feature.per.empty() ? feature.name + weight_suffix : feature.per;
  const auto has_value = [&](const Feature& one) { return feature_value(counts, one).has_value(); };
  if (std::any_of(set.features.begin(), set.features.end(), has_value))
    return fmt::format("its count {} is under {:g}; give it more calls or a larger problem", per,
                       set.least_evidence);
  if (denominator(counts, feature) > 0)
    return fmt::format("{} was not counted for it", feature.name);
  return fmt::format("it has no {}, by which {} is divided", per, feature.name);
}

/// Returns why a kernel that has some of a set's features lacks the set.
inline std::string why_too_few(CountsView counts, const FeatureSet& set) {
  std::vector<std::string_view> names;
  for (const Feature& feature : set.features) {
    if (feature_value(counts, feature)) names.emplace_back(feature.name);
  }
  return fmt::format(
      "it has too little of {} to stand for the set; to compare by what it has, choose the "
      "features {}",
      set.name, joined(names, ","));
}

/// Returns why a kernel lacks a set of which no back end in its run says anything.
inline std::string why_not_recorded(CountsView counts, const FeatureSet& set) {
  if (set.name == topdown_set_name && find_count(counts, impossible_topdown) != nullptr)
    return impossible_topdown_reason;
  const auto is_recorded = [&](const Feature& feature) {
    return find_count(counts, feature.name) != nullptr || feature_value(counts, feature);
  };
  if (std::any_of(set.features.begin(), set.features.end(), is_recorded))
    return why_uncounted(counts, set);
  std::string reason = fmt::format("no {} values were recorded", set.name);
  const std::string_view remedy = traits_of(set).remedy;
  if (!remedy.empty()) append_item(reason, remedy, "; ");
  return reason;
}

/// Returns whether the counts give a feature of any of akin's sets for the device.
inline bool has_features_on(CountsView counts, Device device) {
  return std::any_of(builtin_sets().begin(), builtin_sets().end(), [&](const BuiltinSet& set) {
    if (set.device != device || set.only_if_named) return false;
    return is_table(set) ? has_set(counts, set) : has_part_of_set(counts, set);
  });
}

/// Returns why a kernel lacks a set, with the remedy if there is one.
inline std::string why_absent(const Kernel& kernel, CountsView counts, const FeatureSet& set) {
  if (has_part_of_set(counts, set)) return why_too_few(counts, set);
  const SetTraits traits = traits_of(set);
  if (is_builtin(set) && traits.device == Device::cpu && waits_for_gpu(kernel))
    return waiting_reason;
  const BackendStatus* backend = find_backend(kernel, set);
  if (backend == nullptr) return why_not_recorded(counts, set);
  if (!backend->available) {
    return fmt::format("the {} back end did not run: {}", backend->name, backend->reason);
  }
  if (!is_builtin(set))
    return SampleSplit{kernel}.is_interleaved ? interleaved_reason : why_uncounted(counts, set);
  if (traits.device == Device::gpu) {
    if (has_features_on(counts, Device::gpu))
      return "its launches were counted for other sets; name this one in AKIN_GPU_FEATURES";
    return fmt::format("no GPU launch of it was counted ({})", backend->reason);
  }
  if (const char* reason = why_unattributed(kernel)) return reason;
  if (set.name == topdown_set_name && SampleSplit{kernel}.is_delegated()) return delegated_reason;
  if (set.name == topdown_set_name) return why_no_topdown(kernel, backend->reason);
  if (set.name == estimated_set_name && has_set(counts, sampled_set())) {
    return "it was recorded by an akin that made no estimates; measure it again";
  }
  return why_few_samples(kernel);
}

inline std::string why_absent(const Kernel& kernel, const FeatureSet& set) {
  return why_absent(kernel, KernelCounts{kernel}, set);
}

inline bool backend_ran(const Kernel& kernel, const FeatureSet& set) {
  const BackendStatus* backend = find_backend(kernel, set);
  return backend != nullptr && backend->available;
}

/// Returns whether another tool recorded the run, so that none of akin's back ends has a status.
inline bool is_imported(const Origin& origin) { return origin.backends.empty(); }

/// Returns why a kernel has none of akin's own sets. To stay short, the reason omits the sets of a
/// device that the kernel never used, and top-down where the sampler ran in its place.
inline std::string why_no_builtin_set(const Kernel& kernel) {
  const Counts counts = kernel.counts();
  std::string partial_sets;
  for (const BuiltinSet& set : builtin_sets()) {
    if (!set.only_if_named && has_part_of_set(counts, set))
      append_item(partial_sets, why_too_few(counts, set), "; ");
  }
  if (!partial_sets.empty()) return partial_sets;
  const bool is_import = kernel.origin == nullptr || is_imported(*kernel.origin);
  const bool is_on_gpu = counts.count(gpu_launches) + counts.count(gpu_seconds) > 0;
  if (is_import && is_on_gpu) {
    return "its file has none of the GPU's metrics that give features; on NVIDIA's GPUs, import "
           "ncu --set basic --csv";
  }
  if (counts.count(gpu_launches) > 0) return why_absent(kernel, gpu_traffic_set());
  if (waits_for_gpu(kernel)) return waiting_reason;
  if (const char* reason = why_unattributed(kernel);
      reason != nullptr && backend_ran(kernel, topdown_set()))
    return reason;
  if (backend_ran(kernel, sampled_set()) && !backend_ran(kernel, topdown_set()))
    return why_absent(kernel, sampled_set());
  return fmt::format("{}; {}{}", why_absent(kernel, topdown_set()),
                     why_absent(kernel, sampled_set()),
                     is_import ? "; measure it with akin, or import hardware counters" : "");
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

/// Returns whether the kernel has features that one of these back ends can measure too.
template <class Names>
bool can_be_measured_by(const Kernel& kernel, const Names& backends) {
  const Counts counts = kernel.counts();
  const bool has_pmu = backends.count("topdown") > 0;
  return (has_part_of_set(counts, sampled_set()) && backends.count("sampler") > 0) ||
         (has_part_of_set(counts, topdown_set()) && has_pmu) ||
         (has_part_of_set(counts, counters_set()) && (has_pmu || backends.count("papi") > 0));
}

/// Returns the kernel's counts with one batch left out, for each batch that contributes to the set.
/// Their spread gives the jackknife estimate of the error. The list is empty if fewer than two
/// batches contribute.
inline std::vector<Counts> jackknife_counts(const Kernel& kernel, const FeatureSet& set) {
  if (kernel.batches.size() < 2) return {};
  const Counts all = kernel.counts();
  std::vector<Counts> remainders;
  for (const Batch& batch : kernel.batches) {
    const bool contributes = is_table(set) ? has_set(batch, set) : evidence_for(batch, set) > 0;
    if (contributes) add_all_counts(remainders.emplace_back(all), batch, -1);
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
