// What the analysis needs to know about the thread that a sample comes from, in this process or in
// another.
#pragma once

#include <cstddef>

#include <akin/detail/sampler/recent_samples.hpp>
#include <akin/detail/sampler/sources/stream_pace.hpp>

namespace akin::detail::sampler {

class FirstCalls;

class SampledThread {
 public:
  virtual ~SampledThread() = default;

  // These three queries are about the sample that is being analysed, which counts as unread.
  [[nodiscard]] virtual std::size_t unread_samples() const = 0;
  [[nodiscard]] bool is_newest_sample() const { return unread_samples() == 1; }
  /// Whether no scope is known to have begun or ended since the sample.
  [[nodiscard]] virtual bool is_still_in_its_call() const = 0;

  /// Returns null if the thread's calls can't be watched.
  virtual FirstCalls* watched_first_calls() { return nullptr; }

  StreamPace pace;
  /// The kernel's latest samples, with no edge or dropped sample since.
  RecentSamples recent;
  /// The periods of the kernel's time between the two samples of a pair.
  double periods_in_pair = 1;
};

}  // namespace akin::detail::sampler
