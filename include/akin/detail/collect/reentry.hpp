// Keeps a thread's scopes from re-entering akin while it is inside akin already.
#pragma once

#include <atomic>

#include <akin/detail/api.hpp>

namespace akin::detail {

class ThreadTable;

/// The thread-local state of a scope's path. It is one object, since each access to a thread-local
/// variable takes a function call in a shared library.
struct ThreadState {
  AKIN_SHARED_STATE static ThreadState& here() noexcept {
    static thread_local ThreadState state;
    ThreadState* address = &state;
    asm("" : "+r"(address));  // or the compiler would look it up again for each use
    return *address;
  }

  bool is_inside_akin = false;
  ThreadTable* ready_table = nullptr;  // null until the thread's probes are attached
};

/// While one of these lives, its thread's scopes are ignored. A program may have scopes in its
/// allocator or in a signal handler, and those must not re-enter akin.
class InsideAkin {
 public:
  explicit InsideAkin(ThreadState& state = ThreadState::here()) noexcept : state_{state} {
    state_.is_inside_akin = true;
    std::atomic_signal_fence(std::memory_order_seq_cst);
  }

  ~InsideAkin() {
    std::atomic_signal_fence(std::memory_order_seq_cst);
    state_.is_inside_akin = was_inside_;
  }

  InsideAkin(const InsideAkin&) = delete;
  InsideAkin& operator=(const InsideAkin&) = delete;

 private:
  ThreadState& state_;
  bool was_inside_ = state_.is_inside_akin;
};

}  // namespace akin::detail
