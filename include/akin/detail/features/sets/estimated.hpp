// The `estimated` set: top-down's first level, from the sampler. docs/estimates.md has the method.
#pragma once

#include <array>

#include <akin/detail/features/feature.hpp>

namespace akin::detail {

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
inline constexpr std::array estimated_features{
    Feature{"estimated.retiring", estimated_slots, 0.35},
    Feature{"estimated.branch_bound", estimated_slots, 0.33},
    Feature{"estimated.memory_bound", estimated_slots, 0.6, 0.6},
    Feature{"estimated.core_bound", estimated_slots, 0.4},
};

inline constexpr FeatureSet estimated_set{
    "estimated", 1, Choice::second, "sampler", estimated_features.data(), estimated_features.size(),
    12};

}  // namespace akin::detail
