// The interface of a source of samples.
#pragma once

#include <chrono>

#include <akin/detail/sampler/stream.hpp>

namespace akin::detail::sampler {

/// The reason why a thread can't be sampled, with the remedy, or null if it can be. It is not an
/// exception, since a background thread can't throw.
using Refusal = const char*;

/// Writes a thread's registers to its stream periodically, as the thread spends time in user mode.
class Source {
 public:
  virtual ~Source() = default;

  /// Starts sampling or changes the period, and may be called from any thread. With `is_once` only
  /// one sample is taken, unless the source is too slow for that to matter. A refusal changes
  /// nothing.
  virtual Refusal arm(Stream& stream, std::chrono::nanoseconds period, bool is_once) = 0;
  virtual void disarm(Stream& stream) = 0;

  /// Returns the shortest period that the source can deliver.
  [[nodiscard]] virtual std::chrono::nanoseconds shortest_period() const { return {}; }

  /// These two are called on the stream's own thread, at its first scope and at its end.
  virtual void enter_thread(Stream& /*stream*/) {}
  virtual void leave_thread(Stream& /*stream*/) {}

  /// Checks in each round that the thread can still be sampled. A refusal ends its sampling.
  virtual Refusal check(Stream& /*stream*/) { return nullptr; }
};

}  // namespace akin::detail::sampler
