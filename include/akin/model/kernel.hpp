#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <string>
#include <vector>

#include <akin/model/call_times.hpp>
#include <akin/model/counts.hpp>
#include <akin/model/light.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// All that was recorded under one name, whatever the call path or thread.
struct Kernel {
  std::string name;
  double calls = 0;              ///< Zero where an imported file doesn't say.
  double seconds = 0;            ///< Self time over all calls and threads.
  double inclusive_seconds = 0;  ///< With the scopes inside it.
  std::vector<std::string> parents;
  CallTimes call_times;
  std::vector<Batch> batches;
  std::shared_ptr<const Origin> origin;  ///< Set by the profile that holds the kernel.

  /// The sums over all batches.
  [[nodiscard, gnu::cold]] Counts counts() const {
    Counts sum;
    for (const Batch& batch : batches) detail::add_counts(sum, batch.counts);
    return sum;
  }
};

namespace detail {

inline void add_batch(Batch& sum, const Batch& more) {
  sum.calls += more.calls;
  sum.seconds += more.seconds;
  add_counts(sum.counts, more.counts);
}

inline void erase_count(Kernel& kernel, const std::string& name) {
  for (Batch& batch : kernel.batches) batch.counts.erase(name);
}

template <OnDemand = 0>
[[gnu::cold]] void add_parent(Kernel& kernel, const std::string& parent) {
  const auto place = std::lower_bound(kernel.parents.begin(), kernel.parents.end(), parent);
  if (place == kernel.parents.end() || *place != parent) kernel.parents.insert(place, parent);
}

template <OnDemand = 0>
[[gnu::cold]] void add_totals(Kernel& sum, const Kernel& more) {
  sum.calls += more.calls;
  sum.seconds += more.seconds;
  sum.inclusive_seconds += more.inclusive_seconds;
  for (const std::string& parent : more.parents) add_parent(sum, parent);
  add_call_times(sum.call_times, more.call_times);
}

/// Adds another thread's or another call path's part of the same kernel in the same run.
template <OnDemand = 0>
[[gnu::cold]] void add_kernel(Kernel& sum, const Kernel& more) {
  add_totals(sum, more);
  sum.batches.resize(std::max(sum.batches.size(), more.batches.size()));
  for (std::size_t i = 0; i < more.batches.size(); ++i) add_batch(sum.batches[i], more.batches[i]);
}

}  // namespace detail
}  // namespace akin
