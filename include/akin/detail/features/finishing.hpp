// Some back ends keep sums that mean nothing to a user. This turns them into a kernel's counts,
// when the collector is read or a checkpoint is loaded.
#pragma once

#include <vector>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/features/estimates/estimates.hpp>
#include <akin/detail/features/events/totals.hpp>

namespace akin::detail {

/// Of the thread that spent most time in the kernel. Only an unfinished kernel has this count.
inline constexpr const char* busiest_seconds = "threads.busiest_seconds";

struct Finishing {
  std::vector<counting::Recipe> events;
  bool has_samples = false;

  void apply(Kernel& kernel, const Origin& origin) const {
    const double busiest = count_or_zero(kernel.counts(), busiest_seconds);
    erase_count(kernel, busiest_seconds);
    for (const counting::Recipe& recipe : events) counting::EventTotals{recipe}.finish(kernel);
    if (has_samples) sampler::add_estimates(kernel);
    note_team_seconds(kernel, busiest, origin);
  }
};

}  // namespace akin::detail
