// The lock that keeps other launches off the GPU while one is counted.
#pragma once

#include <chrono>
#include <mutex>
#include <shared_mutex>

namespace akin::detail::cupti {

/// Ordinary launches hold it in shared mode, and a counted launch holds it exclusively. Callers
/// queue in order, since a plain shared mutex would keep a counted launch waiting for as long as
/// the others overlap.
class LaunchLock {
 public:
  using Shared = std::shared_lock<std::shared_timed_mutex>;
  using Exclusive = std::unique_lock<std::shared_timed_mutex>;

  explicit LaunchLock(double timeout_seconds) : timeout_{timeout_seconds} {}

  [[nodiscard]] Shared shared() {
    const std::lock_guard<std::mutex> in_turn{queue_};
    return Shared{mutex_};
  }

  /// May time out and return without the lock, since another thread's launch can block on a kernel
  /// that waits for the caller's.
  [[nodiscard]] Exclusive exclusive() {
    const std::lock_guard<std::mutex> in_turn{queue_};
    return Exclusive{mutex_, timeout_};
  }

 private:
  std::chrono::duration<double> timeout_;
  std::mutex queue_;
  std::shared_timed_mutex mutex_;
};

}  // namespace akin::detail::cupti
