// Turns the raw sums that some back ends keep into the counts that a user sees. That happens when
// the collector is read, or when a checkpoint is loaded.
#pragma once

#include <vector>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/features/estimates/estimates.hpp>
#include <akin/detail/features/events/totals.hpp>

namespace akin::detail {

/// The time of the thread that spent longest in the kernel. This count exists only among the raw
/// sums.
inline constexpr const char* busiest_seconds = "threads.busiest_seconds";

/// Says which raw sums a run's back ends keep, and converts them.
struct SumConverter {
  std::vector<counting::SumsFormat> events;  // one for each back end that counts events
  bool has_samples = false;                  // whether the sampler ran

  void apply(Kernel& kernel, const Origin& origin) const {
    const double busiest = count_or_zero(kernel.counts(), busiest_seconds);
    erase_count(kernel, busiest_seconds);
    for (const counting::SumsFormat& sums_format : events)
      counting::EventTotals{sums_format}.finish(kernel);
    if (has_samples) sampler::add_estimates(kernel);
    add_team_seconds(kernel, busiest, origin);
  }
};

}  // namespace akin::detail
