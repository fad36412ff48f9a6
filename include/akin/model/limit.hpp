// Finds the bottleneck that limits a kernel's speed, and the evidence for it.
#pragma once

#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

/// The bottleneck of a kernel on a CPU.
struct Limit {
  /// One of `memory_bandwidth`, `memory_latency`, `core` (dependences, divisions, assists),
  /// `branches`, `instructions` (few stalls, so only less work helps) and `unknown`.
  std::string name;
  std::string evidence;  ///< One sentence with the measurements that point to this limit.
};

/// Returns what limits a kernel on a CPU. It uses the top-down shares if hardware counters gave
/// any, and otherwise the sampler's estimates. Without evidence the limit is `unknown`, and
/// `Limit::evidence` says what is missing.
[[nodiscard]] AKIN_API Limit limit(const Kernel& kernel);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/limit/limit.ipp>
#endif
