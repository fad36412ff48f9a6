// Keeps a thread at the start of a call until that call is walked, so that the walk reads the data
// as the call will find it.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>

#include <akin/detail/system/doorbell.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// What a held thread knows of the sampler's thread.
struct Listener {
  enum class State : std::uint8_t { absent, busy, listening };

  /// A forked child has none of its parent's threads.
  [[nodiscard]] State state_here() const noexcept {
    return getpid() == process ? state.load() : State::absent;
  }

  std::atomic<State> state{State::absent};
  pid_t process = getpid();
  Doorbell bell;
};

class Hold {
 public:
  // These four are for the analysis. Without a listener, the call is not held.
  void prepare(Listener* listener) noexcept {
    listener_ = listener;
    seconds_ = 0;
    released_.forget_rings();
  }
  [[nodiscard]] bool is_waiting() const noexcept { return is_waiting_; }
  void release() noexcept {
    if (is_waiting_.exchange(false)) released_.ring();
  }
  [[nodiscard]] double seconds_waited() const noexcept { return seconds_; }

  /// The thread would have to wait for a whole round, so a later call is better.
  [[nodiscard]] bool is_bad_moment() const noexcept {
    return listener_ != nullptr && listener_->state_here() == Listener::State::busy;
  }

  /// Calls `announce()`, which shows the call to the analysis, and then waits if that was asked
  /// for.
  template <class Announce>
  void wait_after(Announce announce) noexcept {
    // The walk may itself wait for this thread, as for a lock of the host's allocator.
    constexpr std::chrono::milliseconds longest_wait{200};
    const bool waits = listener_ != nullptr && listener_->state_here() != Listener::State::absent;
    is_waiting_ = waits;
    announce();
    if (!waits) return;
    const Stopwatch stopwatch;
    listener_->bell.ring();
    released_.wait_until(std::chrono::steady_clock::now() + longest_wait);
    is_waiting_ = false;
    seconds_ = stopwatch.seconds();
  }

 private:
  Listener* listener_ = nullptr;
  std::atomic<bool> is_waiting_{false};
  std::atomic<double> seconds_{0};
  Doorbell released_;
};

}  // namespace akin::detail::sampler
