// Opens a file for a moment, in code that is built without exceptions and so can't use `BareFile`.
#pragma once

#include <fcntl.h>
#include <sys/syscall.h>
#include <unistd.h>

namespace akin::detail {

/// Calls `use(descriptor)` if the file can be opened. This is no cancellation point, and is safe in
/// a signal handler and after `vfork`.
template <class Use>
void with_file(const char* path, int flags, Use use) {
  const auto file = static_cast<int>(syscall(SYS_openat, AT_FDCWD, path, flags | O_CLOEXEC));
  if (file < 0) return;
  use(file);
  syscall(SYS_close, file);
}

}  // namespace akin::detail
