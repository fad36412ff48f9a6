// Reads the program's memory without the risk of a fault: an address from a sample may be stale.
#pragma once

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstddef>

#include <akin/detail/system/threads.hpp>

namespace akin::detail {

inline iovec piece_at(Address start, std::size_t size) noexcept {
  return {reinterpret_cast<void*>(start), size};  // NOLINT(performance-no-int-to-ptr)
}

/// Returns the number of bytes that were read. `reader` is the calling thread's id; the process's
/// id would stop working once the main thread has ended.
inline std::size_t read_memory(pid_t reader, Address from, void* to, std::size_t size) noexcept {
  const iovec source = piece_at(from, size);
  const iovec room{to, size};
  const long read = syscall(SYS_process_vm_readv, long{reader}, &room, 1UL, &source, 1UL, 0UL);
  return read > 0 ? static_cast<std::size_t>(read) : 0;
}

}  // namespace akin::detail
