// Disables thread cancellation while akin calls the C library.
#pragma once

#include <pthread.h>

namespace akin::detail {

/// A scope must not be a cancellation point. A pending `pthread_cancel` would otherwise act at one
/// of akin's calls to the C library, and abort the program at the first `noexcept`.
class NoCancellation {
 public:
  NoCancellation() noexcept { pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &before_); }
  ~NoCancellation() { pthread_setcancelstate(before_, nullptr); }
  NoCancellation(const NoCancellation&) = delete;
  NoCancellation& operator=(const NoCancellation&) = delete;

 private:
  int before_ = PTHREAD_CANCEL_ENABLE;
};

}  // namespace akin::detail
