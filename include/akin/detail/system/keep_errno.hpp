#pragma once

#include <cerrno>

namespace akin::detail {

/// A scope may close between a host's failed call and its look at errno.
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
