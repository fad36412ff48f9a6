// Adds up kernels and their batches.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/profile/call_times.hpp>
#include <akin/detail/profile/counts.hpp>
#include <akin/detail/profile/hotspots.hpp>
#include <akin/detail/profile/parts.hpp>
#include <akin/detail/profile/table_row.hpp>
#include <akin/model/counts.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// Returns whether a time was recorded. A self time of zero is a time if the scopes inside the
/// kernel took any, or if its calls were timed.
inline bool has_time(const Kernel& kernel) {
  return kernel.seconds > 0 || kernel.inclusive_seconds > 0 || !kernel.call_times.empty();
}

inline std::optional<double> self_seconds(const Kernel& kernel) {
  return has_time(kernel) ? std::optional{kernel.seconds} : std::nullopt;
}

inline std::optional<double> inclusive_seconds(const Kernel& kernel) {
  if (!has_time(kernel)) return std::nullopt;
  return std::max(kernel.inclusive_seconds, kernel.seconds);
}

/// The divisors that turn the sums over a kernel's repeats into means. A repeat that doesn't know
/// its calls or its time takes no part in that mean.
struct RepeatsKnowing {
  explicit RepeatsKnowing(const std::vector<const Kernel*>& repeats) {
    for (const Kernel* repeat : repeats) {
      if (repeat->calls > 0) ++calls;
      if (has_time(*repeat)) ++time;
    }
    calls = std::max(calls, 1.0);
    time = std::max(time, 1.0);
  }

  double calls = 0;
  double time = 0;
};

inline void add_batch(Batch& sum, const Batch& more) {
  sum.calls += more.calls;
  sum.seconds += more.seconds;
  if (sum.counts.empty() && sum.row.table == nullptr) {
    sum.counts = more.counts;
    sum.row = more.row;
    return;
  }
  unpack_row(sum);
  add_all_counts(sum.counts, more);
}

inline Batch total_of_batches(const Kernel& kernel) {
  Batch total;
  for (const Batch& batch : kernel.batches) add_batch(total, batch);
  return total;
}

inline void erase_count(Kernel& kernel, const std::string& name) {
  for (Batch& batch : kernel.batches) batch.counts.erase(name);
}

/// Adds a parent, and keeps the list sorted and free of duplicates.
inline void add_parent(Kernel& kernel, const std::string& parent) {
  const auto place = std::lower_bound(kernel.parents.begin(), kernel.parents.end(), parent);
  if (place == kernel.parents.end() || *place != parent) kernel.parents.insert(place, parent);
}

/// Adds the calls, times and parents.
inline void add_totals(Kernel& sum, const Kernel& more) {
  sum.calls += more.calls;
  sum.seconds += more.seconds;
  sum.inclusive_seconds += more.inclusive_seconds;
  for (const std::string& parent : more.parents) add_parent(sum, parent);
  add_call_times(sum.call_times, more.call_times);
}

/// Adds everything but the parts.
inline void add_own_sums(Kernel& sum, const Kernel& more) {
  add_hotspots(sum.hotspots, sum.seconds, more.hotspots, more.seconds);
  add_totals(sum, more);
  sum.batches.resize(std::max(sum.batches.size(), more.batches.size()));
  for (std::size_t i = 0; i < more.batches.size(); ++i) add_batch(sum.batches[i], more.batches[i]);
}

/// Adds parts to those of the same names.
inline void add_parts(std::vector<Kernel>& sum, const std::vector<Kernel>& more) {
  std::map<std::string, std::size_t> places;
  for (std::size_t i = 0; i < sum.size(); ++i) places.emplace(sum[i].name, i);
  for (const Kernel& part : more) {
    const auto [place, is_new] = places.emplace(part.name, sum.size());
    if (is_new) sum.emplace_back().name = part.name;
    add_own_sums(sum[place->second], part);
  }
}

/// Adds more of the same kernel in the same run, such as that of another thread or call path.
inline void add_kernel(Kernel& sum, const Kernel& more) {
  if (!more.parts.empty()) {
    const bool was_undivided = sum.parts.empty();
    add_parts(sum.parts, more.parts);
    if (was_undivided) add_undivided(sum.parts, more.seconds, sum);
  } else if (!sum.parts.empty()) {
    add_undivided(sum.parts, sum.seconds, more);
  }
  sort_parts(sum.parts);
  add_own_sums(sum, more);
}

}  // namespace akin::detail
