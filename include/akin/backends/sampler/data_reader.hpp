// Reads the host's data for a walk.
//
// `process_vm_readv` pins the page that it reads, and since Linux 5.19 a page that is shared after
// a fork is copied before it is pinned. The host would pay with memory, TLB flushes and its huge
// pages. `process_vm_writev` pins only the page that it writes, which here is akin's own.
#pragma once

#include <pthread.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <atomic>
#include <cstddef>
#include <string>

#include <akin/backends/memory.hpp>
#include <akin/collect/environment.hpp>

namespace akin::detail::sampler {

class DataReader {
 public:
  DataReader() = default;

  /// `thread` is the calling one. A seccomp filter may kill on a call that it doesn't expect.
  explicit DataReader(pid_t thread)
      : thread_{thread}, avoids_pins_{watches_forks && has_forked && prctl(PR_GET_SECCOMP) == 0} {}

  /// The bytes lie within one page. Returns whether they could be read.
  [[nodiscard]] bool read(Address from, void* to, std::size_t size) const noexcept {
    if (!avoids_pins_ || !is_plain_memory(from))
      return read_memory(thread_, from, to, size) == size;
    const iovec source = piece_at(from, size);
    const iovec room{to, size};
    return syscall(SYS_process_vm_writev, long{thread_}, &source, 1UL, &room, 1UL, 0UL) ==
           static_cast<long>(size);
  }

 private:
  /// To read a device's registers may change them. This advice, of Linux 5.14, refuses the same
  /// pages as `process_vm_readv`.
  static bool is_plain_memory(Address address) noexcept {
    constexpr int populate_read = 22;  // MADV_POPULATE_READ, which older headers lack
    constexpr Address page = 4096;
    return madvise(piece_at(address / page * page, page).iov_base, page, populate_read) == 0;
  }

  /// Valgrind would report what a walk reads through `process_vm_writev` as the host's errors.
  [[gnu::cold]] static bool watch_forks() {
    return environment("LD_PRELOAD").find("vgpreload") == std::string::npos &&
           pthread_atfork([] { has_forked = true; }, nullptr, nullptr) == 0;
  }

  static inline std::atomic<bool> has_forked{false};
  static inline const bool watches_forks = watch_forks();  // A fork may precede the first scope.

  pid_t thread_ = 0;
  bool avoids_pins_ = false;
};

}  // namespace akin::detail::sampler
