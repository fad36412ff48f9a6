// Reads the host's memory without the risk of a fault: an address from a sample may be stale.
#pragma once

#include <sys/syscall.h>
#include <sys/uio.h>
#include <unistd.h>

#include <cstddef>
#include <cstdint>

namespace akin::detail {

using Address = std::uint64_t;

struct Span {
  Address begin = 0;
  Address end = 0;
  [[nodiscard]] bool holds(Address address) const { return begin <= address && address < end; }
};

inline iovec piece_at(Address start, std::size_t size) noexcept {
  return {reinterpret_cast<void*>(start), size};  // NOLINT(performance-no-int-to-ptr)
}

/// Reads up to the first piece that is not mapped, and returns the number of bytes. `reader` is the
/// calling thread's id; the process's id would stop working once the main thread has left.
inline std::size_t read_pieces(pid_t reader, const iovec* pieces, std::size_t count,
                               iovec room) noexcept {
  const long read = syscall(SYS_process_vm_readv, long{reader}, &room, 1UL, pieces, count, 0UL);
  return read > 0 ? static_cast<std::size_t>(read) : 0;
}

inline std::size_t read_memory(pid_t reader, Address from, void* to, std::size_t size) noexcept {
  const iovec piece = piece_at(from, size);
  return read_pieces(reader, &piece, 1, {to, size});
}

}  // namespace akin::detail
