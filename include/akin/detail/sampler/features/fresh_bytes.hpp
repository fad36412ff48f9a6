// How much of a loop's traffic is new data. A stencil reads each row several times, but only the
// foremost of those accesses goes to memory.
#pragma once

#include <algorithm>
#include <cstddef>

#include <akin/detail/sampler/features/strides.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/own_heap.hpp>

namespace akin::detail::sampler {

/// Loads, or else stores, that advance by the same stride and lie close together. However many they
/// are, they meet no more new bytes in a turn than that stride.
struct Convoy {
  Address start;
  Address stride;
  bool stores;
  std::size_t first_site;
  double bytes = 0;
  double advance = 0;

  [[nodiscard]] bool takes(const Convoy& other) const {
    constexpr Address stays_in_cache = Address{1} << 20U;  // a plane of 360 by 360 doubles
    return stride == other.stride && stores == other.stores &&
           gap(start, other.start) <= stays_in_cache;
  }
};

/// A share of the bytes of arrays that the trace moves. An access without a stride counts as new.
inline double share_of_fresh_bytes(const Trace& trace, const Strides& strides) {
  own::Vector<Convoy> convoys;
  double all = 0;
  const auto add = [&](const Step& step, bool stores) {
    const double bytes = step.instruction->memory.bytes;
    all += bytes;
    const Convoy own{step.address.or_zero(), strides.stride(step), stores, step.site};
    if (own.stride == 0) return;
    auto convoy = std::find_if(convoys.begin(), convoys.end(),
                               [&](const Convoy& one) { return one.takes(own); });
    if (convoy == convoys.end()) convoy = convoys.insert(convoy, own);
    convoy->bytes += bytes;
    if (convoy->first_site == step.site) convoy->advance += static_cast<double>(own.stride);
  };
  for (const Step& step : trace.steps) {
    if (strides.motion(step) == Motion::fixed) continue;
    if (step.instruction->memory.loads) add(step, false);
    if (step.instruction->memory.stores) add(step, true);
  }
  double from_caches = 0;
  for (const Convoy& convoy : convoys) from_caches += std::max(convoy.bytes - convoy.advance, 0.0);
  return 1 - ratio_or_zero(from_caches, all);
}

}  // namespace akin::detail::sampler
