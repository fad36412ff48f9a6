// An event and a mutex that use futexes directly. glibc's own locks do nothing while it believes
// that the process has one thread, and its waits are cancellation points.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <ctime>

#include <akin/detail/system/thread_sanitizer.hpp>

namespace akin::detail {

/// An event by which one thread wakes another. A wait resets it.
class WakeEvent {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void notify() noexcept {
    is_set_ = 1;
    syscall(SYS_futex, &is_set_, FUTEX_WAKE_PRIVATE, 1, nullptr);
  }

  void reset() noexcept { is_set_ = 0; }

  /// Waits for `notify` until the deadline. Returns whether there has been one since the last wait.
  bool wait_until(Time deadline) noexcept {
    while (is_set_.exchange(0) == 0) {
      const std::chrono::nanoseconds left = deadline - std::chrono::steady_clock::now();
      if (left.count() <= 0) return false;
      const timespec timeout{left.count() / std::nano::den, left.count() % std::nano::den};
      syscall(SYS_futex, &is_set_, FUTEX_WAIT_PRIVATE, 0, &timeout);
    }
    return true;
  }

 private:
  std::atomic<int> is_set_{0};
};

/// A mutex for what a background thread shares with the program's threads.
class BackgroundLock {
 public:
  void lock() noexcept {
    int expected = unlocked;
    if (!state_.compare_exchange_strong(expected, held)) {
      while (state_.exchange(contended) != unlocked)
        syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, contended, nullptr);
    }
    tell_tsan_of_lock(this);
  }

  void unlock() noexcept {
    tell_tsan_of_unlock(this);
    if (state_.exchange(unlocked) == contended)
      syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1, nullptr);
  }

 private:
  static constexpr int unlocked = 0;
  static constexpr int held = 1;
  static constexpr int contended = 2;  // held, and another thread may be asleep on it

  std::atomic<int> state_{unlocked};
};

}  // namespace akin::detail
