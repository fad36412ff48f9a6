// Holds a thread at the start of a call until that call has been walked, so that the walk reads the
// same data as the call will.
#pragma once

#include <unistd.h>

#include <atomic>
#include <chrono>
#include <cstdint>

#include <akin/detail/system/futex.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// Lets a held thread see the state of the engine's thread, and wake it.
struct EngineHandle {
  enum class State : std::uint8_t { absent, busy, idle };

  /// Returns the state in this process. A forked child has none of its parent's threads.
  [[nodiscard]] State state_here() const noexcept {
    return getpid() == process ? state.load() : State::absent;
  }

  std::atomic<State> state{State::absent};
  pid_t process = getpid();
  WakeEvent wake_event;
};

class ThreadHold {
 public:
  // The analysis calls these four. If the handle is null, the call is not held.
  void prepare(EngineHandle* engine_handle) noexcept {
    engine_handle_ = engine_handle;
    seconds_ = 0;
    released_.reset();
  }
  [[nodiscard]] bool is_waiting() const noexcept { return is_waiting_; }
  void release() noexcept {
    if (is_waiting_.exchange(false)) released_.notify();
  }
  [[nodiscard]] double seconds_waited() const noexcept { return seconds_; }

  /// Whether the engine is in a round. The thread would have to wait for all of it, so a later call
  /// is better.
  [[nodiscard]] bool is_engine_busy() const noexcept {
    return engine_handle_ != nullptr && engine_handle_->state_here() == EngineHandle::State::busy;
  }

  /// Calls `announce()`, which makes the call visible to the analysis. Then waits to be released,
  /// if a hold was requested.
  template <class Announce>
  void wait_after(Announce announce) noexcept {
    // The wait is limited, since the walk may itself be waiting for this thread, such as for a lock
    // in the program's allocator.
    constexpr std::chrono::milliseconds longest_wait{200};
    const bool waits =
        engine_handle_ != nullptr && engine_handle_->state_here() != EngineHandle::State::absent;
    is_waiting_ = waits;
    announce();
    if (!waits) return;
    const Stopwatch stopwatch;
    engine_handle_->wake_event.notify();
    released_.wait_until(std::chrono::steady_clock::now() + longest_wait);
    is_waiting_ = false;
    seconds_ = stopwatch.seconds();
  }

 private:
  EngineHandle* engine_handle_ = nullptr;
  std::atomic<bool> is_waiting_{false};
  std::atomic<double> seconds_{0};
  WakeEvent released_;
};

}  // namespace akin::detail::sampler
