// Kernels whose features are known, for tests that measure nothing.
#pragma once

#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/model/features.hpp>
#include <akin/model/profile.hpp>

namespace made_up {

/// Only retiring and memory bound vary, so a kernel is a point in a plane.
inline akin::Batch batch_at(double retiring, double memory_bound, double slots = 1000) {
  return {10,
          1,
          {{"topdown.slots", slots},
           {"topdown.retiring", retiring * slots},
           {"topdown.frontend_bound", 0},
           {"topdown.bad_speculation", 0},
           {"topdown.backend_bound", memory_bound * slots},
           {"topdown.memory_bound", memory_bound * slots},
           {"topdown.core_bound", 0}}};
}

/// Events that counted all the time, in one group with `clock` if that is given.
inline akin::Batch events_batch(const akin::Counts& events, double clock = 0) {
  akin::Batch batch{10, 1, events};
  for (const auto& event : events) {
    batch.counts[event.first + ".counted"] = 1;
    batch.counts[std::string{akin::detail::set_name(event.first)} + ".seconds"] = 1;
    if (clock > 0) batch.counts[event.first + ".clock"] = clock;
  }
  return batch;
}

inline akin::Kernel kernel_of(std::string name, std::vector<akin::Batch> batches) {
  akin::Kernel kernel;
  kernel.name = std::move(name);
  for (const akin::Batch& batch : batches) {
    kernel.calls += batch.calls;
    kernel.seconds += batch.seconds;
  }
  kernel.inclusive_seconds = kernel.seconds;
  kernel.batches = std::move(batches);
  return kernel;
}

inline akin::Kernel kernel_at(std::string name, double retiring, double memory_bound = 0) {
  return kernel_of(std::move(name), {batch_at(retiring, memory_bound)});
}

inline akin::Kernel timed_kernel(std::string name) {
  return kernel_of(std::move(name), {{10, 1, {}}});
}

/// Every sampled feature is `share`.
inline akin::Kernel sampled_kernel(std::string name, double share, double samples = 1000) {
  akin::Batch batch{10, 1, {}};
  for (const auto& feature : akin::detail::sampled_set().features) {
    batch.counts[feature.name] = share * samples;
    batch.counts[feature.per] = samples;
  }
  return kernel_of(std::move(name), {batch});
}

/// One launch of 2 s, of which only the shares of compute and DRAM vary.
inline akin::Kernel gpu_kernel(std::string name, double compute, double dram = 0) {
  akin::Batch batch{1, 2, {{"gpu.launches", 1}, {"gpu.seconds", 2}}};
  for (const auto& feature : akin::detail::gpu_sol_set().features) {
    batch.counts[feature.name] = 0;
    batch.counts[feature.name + ".weight"] = 2;
  }
  batch.counts["gpu_sol.compute"] = 2 * compute;
  batch.counts["gpu_sol.dram"] = 2 * dram;
  return kernel_of(std::move(name), {batch});
}

/// A set as a user's back end would define it: two features per page that a kernel touched.
inline akin::FeatureSet faults_set() {
  akin::FeatureSet set{"faults"};
  set.add("faults.minor", "faults.pages").with_label("minor faults").with_weight(0.5);
  set.add("faults.major", "faults.pages").with_label("major faults").depending_on_cpu();
  return set;
}

inline akin::Kernel with_faults(akin::Kernel kernel, double minor, double major = 0) {
  for (akin::Batch& batch : kernel.batches) {
    batch.counts.insert(
        {{"faults.pages", 100}, {"faults.minor", 100 * minor}, {"faults.major", 100 * major}});
  }
  return kernel;
}

inline akin::Run run_defining(const akin::FeatureSet& set, std::vector<akin::Kernel> kernels) {
  akin::Run run{{}, {}, std::move(kernels), {}};
  run.origin.feature_sets = {set};
  return run;
}

inline akin::Run run_of(std::vector<akin::Kernel> kernels, akin::Labels labels = {}) {
  return {std::move(labels), {}, std::move(kernels), {}};
}

inline akin::Profile profile_of(std::vector<akin::Kernel> kernels) {
  return akin::Profile{{run_of(std::move(kernels))}};
}

using Names = std::vector<std::string>;

inline Names codes(const std::vector<akin::Warning>& warnings) {
  Names found;
  for (const akin::Warning& warning : warnings) found.push_back(warning.code);
  return found;
}

}  // namespace made_up
