// Detects that a signal handler is running, by unwinding the stack.
#pragma once

#include <unwind.h>

namespace akin::detail {

/// Whether a signal handler is on the calling thread's stack. A handler may have interrupted
/// `malloc` or stdio, and many call `exit` all the same.
inline bool is_in_signal_handler() noexcept {
  const auto look_at = [](_Unwind_Context* frame, void* found) {
    int was_interrupted = 0;
    _Unwind_GetIPInfo(frame, &was_interrupted);
    if (was_interrupted == 0) return _URC_NO_REASON;
    *static_cast<bool*>(found) = true;
    return _URC_END_OF_STACK;
  };
  bool found = false;
  _Unwind_Backtrace(look_at, &found);
  return found;
}

}  // namespace akin::detail
