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
    std::size_t repeats;       // of the body, in a scope of `measure`
    bool holds_inner_scopes;   // their work is this kernel's too
    std::uint64_t number = 0;  // of this kernel's calls that have ended on this thread
  };

  virtual ~CallWatch() = default;

  /// Asked at each of the kernel's calls, until it says yes.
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
