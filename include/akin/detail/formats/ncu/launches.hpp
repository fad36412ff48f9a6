// Combines the launches that were imported from Nsight Compute into kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <deque>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/formats/ncu/metrics.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/support/grouped.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::ncu {

/// A file may have a million launches, so they share their texts, which must outlive them.
struct Launch {
  struct Value {
    const std::string* metric;
    double number;
  };

  std::string_view kernel;
  double blocks = 0;  // zero if the file doesn't say
  double threads = 0;
  std::vector<Value> values = {};  // If a metric has several, the first counts.

  /// Returns the launch's duration, or zero if the file doesn't give it.
  [[nodiscard]] double seconds() const {
    for (const Value& value : values) {
      if (*value.metric == gpu::duration) return 1e-9 * value.number;
    }
    return 0;
  }
};

/// Returns the counts of one launch. A launch without a duration is given `usual_seconds`, the mean
/// of the kernel's other launches.
inline Batch batch_of(const Launch& launch, double usual_seconds, const MetricNames& names) {
  gpu::Readings readings;
  for (const Launch::Value& value : launch.values) readings.emplace(*value.metric, value.number);
  readings = names.translated(std::move(readings));
  const double seconds = launch.seconds() > 0 ? launch.seconds() : usual_seconds;
  Batch batch{1, seconds,
              gpu::feature_counts(gpu::all_sets(), readings, seconds > 0 ? seconds : 1)};
  Counts& counts = batch.counts;
  if (seconds > 0) counts[gpu_covered_seconds] = counts.empty() ? 0 : seconds;
  if (seconds > 0) counts[gpu_seconds] = seconds;
  counts[gpu_launches] = 1;
  if (launch.blocks > 0) counts[gpu_blocks] = launch.blocks;
  if (launch.threads > 0) counts[gpu_threads] = launch.threads;
  add_counts(counts, gpu::metric_counts(readings));
  return batch;
}

inline Kernel kernel_of(const std::vector<const Launch*>& launches, const MetricNames& names) {
  Kernel kernel;
  kernel.name = launches.front()->kernel;
  double timed = 0;
  double timed_seconds = 0;
  for (const Launch* launch : launches) {
    const double seconds = launch->seconds();
    if (seconds <= 0) continue;
    ++timed;
    timed_seconds += seconds;
    add_call_times(kernel.call_times, {seconds, seconds, {{time_bucket(seconds), 1}}});
  }
  kernel.batches.resize(std::min(launches.size(), batch_count));
  for (std::size_t i = 0; i < launches.size(); ++i) {
    const Batch batch = batch_of(*launches[i], ratio_or_zero(timed_seconds, timed), names);
    add_batch(kernel.batches[i % batch_count], batch);
    kernel.calls += 1;
    kernel.seconds += batch.seconds;
  }
  kernel.inclusive_seconds = kernel.seconds;
  return kernel;
}

/// Returns the kernels in order of their first launch.
inline std::vector<Kernel> kernels_of(const std::deque<Launch>& launches,
                                      const MetricNames& names) {
  Grouped<const Launch*> groups;
  for (const Launch& launch : launches) groups.add(launch.kernel, &launch);
  std::vector<Kernel> kernels;
  for (const auto& group : groups.lists()) kernels.push_back(kernel_of(group, names));
  return kernels;
}

}  // namespace akin::detail::ncu
