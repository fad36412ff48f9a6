#pragma once

#include <atomic>

namespace akin::detail {

/// While one of these lives, its thread's scopes are ignored. A host may have scopes in its
/// allocator or in a signal handler, and those must not come back into akin's own work.
class InsideAkin {
 public:
  InsideAkin() noexcept : was_inside_{inside} {
    inside = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  ~InsideAkin() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    inside = was_inside_;
  }

  InsideAkin(const InsideAkin&) = delete;
  InsideAkin& operator=(const InsideAkin&) = delete;

  [[nodiscard]] bool reentered() const noexcept { return was_inside_; }

 private:
  static inline thread_local bool inside = false;
  bool was_inside_;
};

}  // namespace akin::detail
