// Implements `join`, which adds the counts of GPU kernels to their CPU kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/model/join.hpp>
#include <akin/model/profile.hpp>

#include <akin/detail/features/features.hpp>
#include <akin/detail/features/own_denominators.hpp>
#include <akin/detail/merge/join_pairs.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/run.hpp>

namespace akin::detail {

inline bool is_of_gpu(std::string_view name) { return starts_with(name, gpu_prefix); }

inline bool has_features_of(const Profile& profile, Device device) {
  return std::any_of(profile.kernels().begin(), profile.kernels().end(), [&](const Kernel& kernel) {
    return has_features_on(kernel.counts(), device);
  });
}

/// Returns the user-defined sets that only the GPU's runs have. If both profiles define a set, the
/// CPU's values are kept.
inline std::vector<FeatureSet> sets_to_carry(const Profile& cpu, const Profile& gpu) {
  // Any pooled kernel's origin has the sets of all the runs.
  const Origin& of_cpu = *cpu.kernels().front().origin;
  std::vector<FeatureSet> sets;
  for (const FeatureSet& set : gpu.kernels().front().origin->feature_sets) {
    if (find_definition(of_cpu.feature_sets, set.name) == nullptr) sets.push_back(set);
  }
  return sets;
}

/// Returns the part of a GPU kernel that is added to the CPU kernel `name`: its GPU counts and the
/// features of `sets`. The part has no calls or self time, so the CPU kernel keeps its own.
inline Kernel gpu_part(const Kernel& kernel, const std::string& name,
                       const std::vector<FeatureSet>& sets) {
  // Without counts of launches or of the GPU's time, the kernel's own time is the GPU's.
  const Counts totals = kernel.counts();
  const bool is_only_timed =
      has_time(kernel) && totals.count(gpu_launches) + totals.count(gpu_seconds) == 0;
  Kernel part;
  part.name = name;
  for (const Batch& batch : kernel.batches) {
    Counts& counts = part.batches.emplace_back().counts;
    add_all_counts(counts, batch);
    // The time that the CPU waited in the GPU's run says nothing about the CPU's run.
    keep_keys(counts,
              [](const auto& count) { return is_of_gpu(count) && count != gpu_host_seconds; });
    // The CPU's kernel may have its own value for a feature's denominator.
    for (const FeatureSet& set : sets) {
      for (const Feature& feature : set.features) store_ratio(feature, batch.counts, counts);
    }
    if (is_only_timed) counts[gpu_seconds] = batch.seconds;
    counts[gpu_joined] = 1;
  }
  return part;
}

/// Erases a GPU kernel's counts of the sets that the CPU's profile defines differently, since the
/// joined profile would read them by the CPU's definition. Adds a warning if there were any.
inline void drop_clashing_sets(Kernel& kernel, const Origin& cpu, const Origin& gpu,
                               std::vector<Warning>& warnings) {
  for (const FeatureSet& set : gpu.feature_sets) {
    const FeatureSet* kept = find_definition(cpu.feature_sets, set.name);
    if (kept == nullptr || is_same_definition(*kept, set)) continue;
    for (const auto& count : kernel.counts()) {
      if (set_name(count.first) != set.name) continue;
      erase_count(kernel, count.first);
      add_warnings(warnings, {{"different_definitions",
                               fmt::format("the CPU and GPU profiles define the {} features "
                                           "differently, so the GPU's values are left out",
                                           set.name)}});
    }
  }
}

inline void scale(Kernel& kernel, double factor) {
  for (Kernel& part : kernel.parts) set_part_seconds(part, part.seconds * factor);
  for (double* total : {&kernel.calls, &kernel.seconds, &kernel.inclusive_seconds})
    *total *= factor;
  for (auto& bucket : kernel.call_times.buckets) bucket.second *= factor;
  for (Batch& batch : kernel.batches) {
    unpack_row(batch);
    batch.calls *= factor;
    batch.seconds *= factor;
    for (auto& count : batch.counts) count.second *= factor;
  }
}

/// Distributes a GPU kernel's repeats over the runs in turn, so that their spread is kept. If there
/// are more repeats than runs, they are scaled down so that the mean over the runs is unchanged.
inline void distribute_repeats(std::vector<Kernel> repeats, const std::vector<Run*>& runs) {
  const double factor =
      std::min(1.0, static_cast<double>(runs.size()) / static_cast<double>(repeats.size()));
  for (std::size_t i = 0; i < repeats.size(); ++i) {
    Kernel& repeat = repeats[i];
    scale(repeat, factor);
    if (repeat.batches.size() == 1) {
      // Repeats that share a run go to different batches.
      const std::size_t batch = i / runs.size() % batch_count;
      repeat.batches.insert(repeat.batches.begin(), batch, Batch{});
    }
    runs[i % runs.size()]->kernels.push_back(std::move(repeat));
  }
}

/// Replaces what the run's origin says about a GPU by what the GPU profile says, and adds that
/// profile's warnings.
inline void add_gpu_origin(Run& run, const Profile& gpu) {
  const Run& first = gpu.runs().front();
  Origin& origin = run.origin;
  keep_keys(origin.metadata, [](const auto& key) { return !is_of_gpu(key); });
  for (const auto& entry : first.origin.metadata) {
    if (is_of_gpu(entry.first)) origin.metadata.insert(entry);
  }
  for (const auto& [set, version] : first.origin.set_versions) {
    if (is_of_gpu(set)) origin.set_versions[set] = version;
  }
  const auto is_cupti = [](const BackendStatus& one) { return one.name == gpu_backend_name; };
  auto& backends = origin.backends;
  backends.erase(std::remove_if(backends.begin(), backends.end(), is_cupti), backends.end());
  std::copy_if(first.origin.backends.begin(), first.origin.backends.end(),
               std::back_inserter(backends), is_cupti);
  add_warnings(run.warnings, gpu.warnings());
  const auto size = run.labels.find("size");
  const auto gpu_size = first.labels.find("size");
  if (size == run.labels.end() || gpu_size == first.labels.end() || *size == *gpu_size) return;
  run.warnings.push_back({"different_sizes", fmt::format("the CPU ran size {}, and the GPU size {}",
                                                         size->second, gpu_size->second)});
}

inline void check_sides(const Profile& cpu, const Profile& gpu) {
  if (cpu.kernels().empty()) throw Error{"the CPU profile has no kernels"};
  if (gpu.kernels().empty()) throw Error{"the GPU profile has no kernels"};
  if (has_features_of(cpu, Device::gpu) && !has_features_of(gpu, Device::gpu)) {
    throw Error{"only the CPU profile has GPU features; swap the two"};
  }
}

}  // namespace akin::detail

namespace akin {

AKIN_API Joining join(const Profile& cpu, const Profile& gpu,
                      const std::vector<KernelPair>& pairs) {
  using namespace detail;
  check_sides(cpu, gpu);
  const Pairing pairing{cpu, gpu, pairs};
  const std::vector<FeatureSet> carried_sets = sets_to_carry(cpu, gpu);
  std::vector<Run> runs = cpu.runs();
  std::vector<Run*> all_runs;
  std::map<std::string, std::vector<Run*>> runs_with;
  for (Run& run : runs) {
    add_gpu_origin(run, gpu);
    add_definitions(run.origin.feature_sets, carried_sets);
    all_runs.push_back(&run);
    for (Kernel& kernel : run.kernels) {
      runs_with[kernel.name].push_back(&run);
      // The new GPU counts replace any that the kernel already has.
      for (Batch& batch : kernel.batches) {
        unpack_row(batch);
        keep_keys(batch.counts, [&](const std::string& count) {
          return !is_of_gpu(count) || count == gpu_host_seconds ||
                 !pairing.has_gpu_part(kernel.name);
        });
      }
    }
  }
  std::map<std::string, std::vector<Kernel>> repeats;
  for (const Run& run : gpu.runs()) {
    for (const Kernel& kernel : run.kernels) {
      const std::string* name = pairing.cpu_name(kernel.name);
      Kernel part = name != nullptr ? gpu_part(kernel, *name, carried_sets) : kernel;
      drop_clashing_sets(part, *cpu.kernels().front().origin, run.origin, runs.front().warnings);
      repeats[kernel.name].push_back(std::move(part));
    }
  }

  Joining result;
  for (const Kernel& kernel : gpu.kernels()) {
    std::vector<Kernel>& own = repeats[kernel.name];
    if (const std::string* name = pairing.cpu_name(kernel.name)) {
      result.pairs.push_back({*name, kernel.name});
      distribute_repeats(std::move(own), runs_with[*name]);
    } else if (runs_with.count(kernel.name) != 0) {
      fail("'{0}' is paired with another GPU kernel, so pair the GPU's own '{0}' too", kernel.name);
    } else {
      result.only_gpu.push_back(kernel.name);
      distribute_repeats(std::move(own), all_runs);
    }
  }
  for (const Kernel& kernel : cpu.kernels()) {
    if (!pairing.has_gpu_part(kernel.name)) result.only_cpu.push_back(kernel.name);
  }
  if (result.pairs.empty()) {
    fail("no kernel is in both profiles, so pair their names: the CPU has '{}', and the GPU '{}'",
         result.only_cpu.front(), result.only_gpu.front());
  }
  result.profile = Profile{std::move(runs)};
  return result;
}

}  // namespace akin
