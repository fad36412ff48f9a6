#pragma once

#include <chrono>
#include <mutex>
#include <shared_mutex>

namespace akin::detail::cupti {

/// Launches pass side by side, and a counted launch alone. A plain shared mutex would keep that one
/// waiting for as long as the others overlap.
class Gate {
 public:
  using Share = std::shared_lock<std::shared_timed_mutex>;
  using Whole = std::unique_lock<std::shared_timed_mutex>;

  explicit Gate(double patience_seconds) : patience_{patience_seconds} {}

  [[nodiscard]] Share share() {
    const std::lock_guard<std::mutex> in_turn{queue_};
    return Share{mutex_};
  }

  /// It may come back without the lock, since a launch can block on a kernel that waits in turn for
  /// the caller's.
  [[nodiscard]] Whole whole() {
    const std::lock_guard<std::mutex> in_turn{queue_};
    return Whole{mutex_, patience_};
  }

 private:
  std::chrono::duration<double> patience_;
  std::mutex queue_;
  std::shared_timed_mutex mutex_;
};

}  // namespace akin::detail::cupti
