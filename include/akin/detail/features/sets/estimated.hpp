// The `estimated` set: top-down's first level, from the sampler. docs/estimates.md has the method.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/sample_counts.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view estimated_set_name = "estimated";

inline constexpr const char* estimated_slots = "estimated.slots";
// Parts of the shares, which tell what kind of limit a kernel has: retiring with the part of core
// bound that is busy ports, the part of core bound that has a known cause, and a part of memory
// bound.
inline constexpr const char* slots_needed_to_issue = "estimated.issue_slots";
inline constexpr const char* slots_lost_to_dependences = "estimated.dependence_slots";
inline constexpr const char* slots_lost_to_streams = "estimated.stream_slots";

// These exist only for a kernel whose instructions could be counted.
inline constexpr const char* estimated_instructions = "estimated.instructions";
inline constexpr const char* instructions_error = "estimated.instructions_error";
inline constexpr const char* estimated_ipc = "estimated.ipc";
inline constexpr const char* estimated_flop_rate = "estimated.flops_per_second";
inline constexpr const char* estimated_byte_rate = "estimated.bytes_per_second";

inline constexpr double slots_per_cycle = 4;

/// An estimate is sure if its error is at most this share of it.
inline constexpr double error_of_sure_estimate = 0.1;

/// The weights are low, since a kernel's speed on a shared machine varies by a factor of 2 even
/// after it is corrected. That moves how much it waits for memory far more than whether it does,
/// hence the knee.
inline BuiltinSet define_estimated_set() {
  BuiltinSet set{estimated_set_name};
  set.backend = "sampler";
  set.least_evidence = least_work_samples;
  set.is_stand_in = true;
  set.is_from_samples = true;
  set.varies_with_load = true;
  set.add("estimated.retiring", estimated_slots).with_weight(0.35);
  set.add("estimated.branch_bound", estimated_slots).with_weight(0.33);
  set.add("estimated.memory_bound", estimated_slots).with_weight(0.6).with_knee(0.6);
  set.add("estimated.core_bound", estimated_slots).with_weight(0.4);
  return set;
}

}  // namespace akin::detail
