// Makes `fork` wait until akin's background threads are asleep, if the program has a sanitizer.
//
// Those threads then use the sanitizer's allocator. Older versions of that don't prepare for a
// fork, so a child would wait forever for a lock that one of them held at that moment.
#pragma once

#include <sched.h>

#include <atomic>
#include <chrono>
#include <mutex>

#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/futex.hpp>

namespace akin::detail {

class ForkGate {
 public:
  /// A background thread calls this when it wakes, before it takes any lock.
  static void begin_work() noexcept {
    if (!has_sanitizer()) return;
    const std::lock_guard guard{lock};
    ++working_threads;
  }

  static void end_work() noexcept {
    if (has_sanitizer()) --working_threads;
  }

  /// The wait has a limit, as a signal's handler may fork while it holds a lock that they need.
  static void before_fork() noexcept {
    if (!has_sanitizer()) return;
    lock.lock();
    const auto deadline = std::chrono::steady_clock::now() + std::chrono::seconds{2};
    while (working_threads > 0 && std::chrono::steady_clock::now() < deadline) sched_yield();
  }

  static void after_fork_in_parent() noexcept {
    if (has_sanitizer()) lock.unlock();
  }

  static void after_fork_in_child() noexcept {
    working_threads = 0;
    after_fork_in_parent();
  }

 private:
  static inline BackgroundLock lock;
  static inline std::atomic<int> working_threads{0};
};

}  // namespace akin::detail
