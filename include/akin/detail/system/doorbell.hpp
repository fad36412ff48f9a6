// Lets threads wake and exclude one another through Linux alone. glibc's own locks are no locks
// while it believes that the process has one thread, and its waits are cancellation points.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <ctime>

namespace akin::detail {

class Doorbell {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void ring() noexcept {
    has_rung_ = 1;
    syscall(SYS_futex, &has_rung_, FUTEX_WAKE_PRIVATE, 1, nullptr);
  }

  void forget_rings() noexcept { has_rung_ = 0; }

  /// Returns whether the bell has rung since the last wait, and ends as soon as it has.
  bool wait_until(Time deadline) noexcept {
    while (has_rung_.exchange(0) == 0) {
      const std::chrono::nanoseconds left = deadline - std::chrono::steady_clock::now();
      if (left.count() <= 0) return false;
      const timespec timeout{left.count() / std::nano::den, left.count() % std::nano::den};
      syscall(SYS_futex, &has_rung_, FUTEX_WAIT_PRIVATE, 0, &timeout);
    }
    return true;
  }

 private:
  std::atomic<int> has_rung_{0};
};

/// A mutex for what a background thread shares with the host's threads.
class BackgroundLock {
 public:
  void lock() noexcept {
    int expected = open;
    if (state_.compare_exchange_strong(expected, held)) return;
    while (state_.exchange(wanted) != open)
      syscall(SYS_futex, &state_, FUTEX_WAIT_PRIVATE, wanted, nullptr);
  }

  void unlock() noexcept {
    if (state_.exchange(open) == wanted)
      syscall(SYS_futex, &state_, FUTEX_WAKE_PRIVATE, 1, nullptr);
  }

 private:
  static constexpr int open = 0;
  static constexpr int held = 1;
  static constexpr int wanted = 2;  // by a thread that sleeps

  std::atomic<int> state_{open};
};

}  // namespace akin::detail
