// Lets one thread wake another. It has no lock, and is no cancellation point, so a scope may use
// it.
#pragma once

#include <linux/futex.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <atomic>
#include <chrono>
#include <ctime>

namespace akin::detail::sampler {

class Doorbell {
 public:
  using Time = std::chrono::steady_clock::time_point;

  void ring() noexcept {
    has_rung_ = 1;
    syscall(SYS_futex, &has_rung_, FUTEX_WAKE_PRIVATE, 1, nullptr);
  }

  void forget_rings() noexcept { has_rung_ = 0; }

  /// Ends at once if the bell has rung since the last wait.
  void wait_until(Time deadline) noexcept {
    while (has_rung_.exchange(0) == 0) {
      const std::chrono::nanoseconds left = deadline - std::chrono::steady_clock::now();
      if (left.count() <= 0) return;
      const timespec timeout{left.count() / std::nano::den, left.count() % std::nano::den};
      syscall(SYS_futex, &has_rung_, FUTEX_WAIT_PRIVATE, 0, &timeout);
    }
  }

 private:
  std::atomic<int> has_rung_{0};
};

}  // namespace akin::detail::sampler
