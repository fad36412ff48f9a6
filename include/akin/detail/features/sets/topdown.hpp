// The `topdown` set: shares of the pipeline's slots.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view topdown_set_name = "topdown";

inline constexpr const char* topdown_slots = "topdown.slots";
inline constexpr const char* impossible_topdown = "topdown.level_one.impossible";

// Keys of `Origin::metadata` that say which formulas apply to a run's events.
inline constexpr const char* cores_key = "topdown.cores";
inline constexpr const char* smt_key = "topdown.smt";

inline BuiltinSet define_topdown_set() {
  BuiltinSet set{topdown_set_name};
  set.backend = "topdown";
  set.add("topdown.retiring", topdown_slots);
  set.add("topdown.frontend_bound", topdown_slots);
  set.add("topdown.bad_speculation", topdown_slots);
  set.add("topdown.backend_bound", topdown_slots);
  set.add("topdown.memory_bound", topdown_slots).part_of = "topdown.backend_bound";
  set.add("topdown.core_bound", topdown_slots).part_of = "topdown.backend_bound";
  return set;
}

}  // namespace akin::detail
