// The `counters` set: rates that nearly every PMU can give.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view counters_set_name = "counters";

inline constexpr const char* counted_ipc = "counters.ipc";

/// Cache misses are those of the last level. They are per instruction and not per access, since the
/// miss ratio of a kernel that seldom leaves its cache is erratic. Five misses in a thousand
/// instructions already affect a kernel, so that value lies halfway up the scale.
inline BuiltinSet define_counters_set() {
  BuiltinSet set{counters_set_name};
  set.version = 2;
  set.is_substitute = true;
  set.remedy = "it takes cycles and instructions from perf or PAPI";
  set.add(counted_ipc).with_knee(0.5).with_most(6);
  set.add("counters.cache_misses").with_weight(0.6).with_knee(0.005);
  set.add("counters.branch_misses").with_weight(0.6).with_knee(0.005);
  // Many machines and recordings count only cycles and instructions.
  set.sufficient_groups = {{counted_ipc}};
  return set;
}

}  // namespace akin::detail
