// The `estimated` set: top-down shares that the sampler estimates. docs/estimates.md has the
// method.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/sample_counts.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view estimated_set_name = "estimated";

inline constexpr const char* estimated_slots = "estimated.slots";
// These parts of the shares tell which limit a kernel has. They are retiring plus the part of core
// bound that is due to busy ports; the part of core bound that is due to dependences, slow
// instructions and assists; and the part of memory bound that is due to streams.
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

/// An estimate is called sure if its relative error is under this.
inline constexpr double error_of_sure_estimate = 0.1;

/// The weights are low, since a kernel's speed on a shared machine varies by a factor of 2 even
/// after correction. That changes how long the kernel waits for memory far more than whether it
/// waits at all, so memory bound has a knee.
inline BuiltinSet define_estimated_set() {
  BuiltinSet set{estimated_set_name};
  set.backend = "sampler";
  set.least_evidence = least_work_samples;
  set.is_substitute = true;
  set.is_from_samples = true;
  set.varies_with_load = true;
  set.add("estimated.retiring", estimated_slots).with_weight(0.35);
  set.add("estimated.branch_bound", estimated_slots).with_weight(0.33);
  set.add("estimated.memory_bound", estimated_slots).with_weight(0.6).with_knee(0.6);
  set.add("estimated.core_bound", estimated_slots).with_weight(0.4);
  return set;
}

}  // namespace akin::detail
