#pragma once

#include <chrono>

#include <akin/detail/sampler/stream.hpp>

namespace akin::detail::sampler {

/// Why a thread can't be sampled, with the cure; null if it can. It is no exception, since a
/// background thread can't throw.
using Refusal = const char*;

/// A way to have a thread's registers written to its stream as it spends time in user mode.
class Source {
 public:
  virtual ~Source() = default;

  /// Starts the samples or changes their period, from any thread. With `is_once` there is only one,
  /// unless the source is too slow for it to matter. A refusal changes nothing.
  virtual Refusal arm(Stream& stream, std::chrono::nanoseconds period, bool is_once) = 0;
  virtual void disarm(Stream& stream) = 0;

  /// Asking for a shorter one gives no more samples.
  [[nodiscard]] virtual std::chrono::nanoseconds shortest_period() const { return {}; }

  /// Called on the stream's own thread, at its first scope and at its end.
  virtual void enter_thread(Stream& /*stream*/) {}
  virtual void leave_thread(Stream& /*stream*/) {}

  /// Called in each round. A refusal ends the stream's samples.
  virtual Refusal check(Stream& /*stream*/) { return nullptr; }
};

}  // namespace akin::detail::sampler
