// Estimates how much of a loop's memory traffic is new data. A stencil reads each row several
// times, but only the leading one of those accesses goes to memory.
#pragma once

#include <algorithm>
#include <cstddef>

#include <akin/detail/sampler/features/strides.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// A group of loads, or of stores, that advance by the same stride and lie close together. However
/// many there are, the new bytes that they reach in an iteration are at most that stride.
struct AccessGroup {
  Address start;
  Address stride;
  bool stores;
  std::size_t first_site;
  double bytes = 0;
  double advance = 0;

  [[nodiscard]] bool takes(const AccessGroup& other) const {
    constexpr Address stays_in_cache = Address{1} << 20U;  // a plane of 360 by 360 doubles
    return stride == other.stride && stores == other.stores &&
           gap(start, other.start) <= stays_in_cache;
  }
};

/// Returns the share of new bytes among the array bytes that the trace moves. An access without a
/// stride counts as new.
inline double share_of_fresh_bytes(const Trace& trace, const Strides& strides) {
  own::Vector<AccessGroup> groups;
  double all = 0;
  const auto add = [&](const Step& step, bool stores) {
    const double bytes = step.instruction->memory.bytes;
    all += bytes;
    const AccessGroup own{step.address.or_zero(), strides.stride(step), stores, step.site};
    if (own.stride == 0) return;
    auto group = std::find_if(groups.begin(), groups.end(),
                              [&](const AccessGroup& one) { return one.takes(own); });
    if (group == groups.end()) group = groups.insert(group, own);
    group->bytes += bytes;
    if (group->first_site == step.site) group->advance += static_cast<double>(own.stride);
  };
  for (const Step& step : trace.steps) {
    if (strides.pattern(step) == AccessPattern::fixed) continue;
    if (step.instruction->memory.loads) add(step, false);
    if (step.instruction->memory.stores) add(step, true);
  }
  double from_caches = 0;
  for (const AccessGroup& group : groups) from_caches += std::max(group.bytes - group.advance, 0.0);
  return 1 - ratio_or_zero(from_caches, all);
}

}  // namespace akin::detail::sampler
