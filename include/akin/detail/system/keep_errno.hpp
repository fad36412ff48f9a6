// Keeps akin's calls from changing the program's `errno`.
#pragma once

#include <cerrno>

namespace akin::detail {

/// Restores `errno` when it is destroyed. A scope may end between a call that fails and the
/// program's test of `errno`.
class KeepErrno {
 public:
  KeepErrno() = default;
  ~KeepErrno() { errno = saved_; }
  KeepErrno(const KeepErrno&) = delete;
  KeepErrno& operator=(const KeepErrno&) = delete;

 private:
  int saved_ = errno;
};

}  // namespace akin::detail
