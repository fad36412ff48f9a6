// Lets a back end copy a thread's state at the start of a call, and learn how long that call took.
#pragma once

#include <atomic>
#include <cstddef>
#include <cstdint>

#include <akin/detail/system/clock.hpp>

namespace akin::detail {

/// A back end's request to see one call of a kernel from its start.
class CallWatch {
 public:
  struct Call {
    std::size_t repeats;       // calls of the body in one scope of `measure`; else 1
    bool holds_inner_scopes;   // whether the work of inner scopes counts as this kernel's
    std::uint64_t number = 0;  // how many calls of this kernel have ended on this thread
  };

  virtual ~CallWatch() = default;

  /// Whether to watch the call that is about to begin. It is asked at each of the kernel's calls,
  /// until it returns true.
  virtual bool takes_call() noexcept = 0;

  /// Called on the kernel's thread, before the call's time starts. Like `fork`, it returns twice:
  /// false to the thread itself, and true to whoever later runs a copy of the thread's state.
  virtual bool copy_thread(Call call) noexcept = 0;

  /// The watch that takes this one's place once its call has begun.
  CallWatch* next = nullptr;

  /// The self time of that call, or zero until it ends.
  std::atomic<Ticks> ticks{0};
};

}  // namespace akin::detail
