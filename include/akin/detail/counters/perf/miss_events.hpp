// Chooses the events that count this CPU's misses of its last-level cache.
#pragma once

#include <akin/detail/counters/perf/cpu.hpp>
#include <akin/detail/counters/perf/named_events.hpp>

namespace akin::detail::perf {

/// AMD's cores have no event for misses of their L3, but they count the lines that come from
/// memory. Most of Arm's have LL_CACHE_MISS_RD, which Linux offers as LLC-load-misses.
inline Requests last_level_miss_events(System& system) {
  const CpuModel cpu{system};
  if (cpu.vendor == "GenuineIntel") return {*find_event(intel_misses)};
  if (cpu.vendor == "AuthenticAMD" && cpu.family >= 0x19) {
    return {{zen_memory_fills, PERF_TYPE_RAW, 0x4844}};
  }
  if (cpu.vendor == "AuthenticAMD" && cpu.family == 0x17 && cpu.model >= 0x30) {
    return {{zen2_demand_fills, PERF_TYPE_RAW, 0x4843},
            {zen2_prefetch_fills, PERF_TYPE_RAW, 0x485a}};
  }
  const Request load_misses = *find_event(last_level_load_misses);
  const bool ends_with_l2 = cpu.is_arm && LastCache{system}.level == 2;
  if (ends_with_l2 && Group{system}.open({load_misses}) != 0) {
    return {{arm_l2_refills, PERF_TYPE_RAW, 0x17}};
  }
  return {load_misses};
}

}  // namespace akin::detail::perf
