// What holds a kernel back, and how akin knows.
#pragma once

#include <string>

#include <akin/detail/api.hpp>
#include <akin/model/kernel.hpp>

namespace akin {

struct Limit {
  /// `memory_bandwidth`, `memory_latency`, `core` (dependences, divisions, assists), `branches`,
  /// `instructions` (few stalls, so only less work helps) or `unknown`.
  std::string name;
  std::string evidence;  ///< One sentence.
};

/// What limits a kernel on a CPU: by its top-down shares if counters gave any, and else by the
/// sampler's estimates. Without evidence the limit is `unknown`, and the sentence says what is
/// missing.
[[nodiscard]] AKIN_API Limit limit(const Kernel& kernel);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/limit/limit.ipp>
#endif
