// Reads the host's data for a walk.
//
// `process_vm_readv` pins the page that it reads, and since Linux 5.19 a page that is shared after
// a fork is copied before it is pinned. The host would pay with memory, TLB flushes and its huge
// pages. So a process that has forked is read in ways that pin none of its pages.
#pragma once

#include <fcntl.h>
#include <pthread.h>
#include <sched.h>
#include <sys/mman.h>
#include <sys/prctl.h>

#include <atomic>
#include <cstddef>
#include <cstdint>
#include <string>

#include <akin/backends/memory.hpp>
#include <akin/collect/environment.hpp>

namespace akin::detail::sampler {

class DataReader {
 public:
  DataReader() = default;

  /// `thread` is the calling one.
  explicit DataReader(pid_t thread) : thread_{thread}, way_{best_way()} {}

  /// The bytes lie within one page. Returns whether they could be read.
  [[nodiscard]] bool read(Address from, void* to, std::size_t size) const noexcept {
    if (way_ != Way::pinning && is_plain_memory(from)) {
      const long copied =
          way_ == Way::writing ? write_to_own(from, to, size) : read_between_forks(from, to, size);
      if (copied == static_cast<long>(size)) return true;
    }
    return read_memory(thread_, from, to, size) == size;
  }

 private:
  enum class Way : std::uint8_t { pinning, writing, memory_file };

  /// Writing is the faster way without pins. But a seccomp filter may kill on so unusual a call,
  /// and valgrind would report what it reads as the host's errors.
  static Way best_way() noexcept {
    if (!watches_forks || !has_forked) return Way::pinning;
    return is_under_valgrind || prctl(PR_GET_SECCOMP) != 0 ? Way::memory_file : Way::writing;
  }

  /// To read a device's registers may change them. This advice, of Linux 5.14, refuses the same
  /// pages as `process_vm_readv`.
  static bool is_plain_memory(Address address) noexcept {
    constexpr int populate_read = 22;  // MADV_POPULATE_READ, which older headers lack
    constexpr Address page = 4096;
    return madvise(piece_at(address / page * page, page).iov_base, page, populate_read) == 0;
  }

  /// This call pins only the page that it writes, which is akin's own.
  long write_to_own(Address from, void* to, std::size_t size) const noexcept {
    const iovec source = piece_at(from, size);
    const iovec room{to, size};
    return syscall(SYS_process_vm_writev, long{thread_}, &source, 1UL, &room, 1UL, 0UL);
  }

  /// No file is opened while another thread forks.
  static long read_between_forks(Address from, void* to, std::size_t size) noexcept {
    process_with_open_file = getpid();
    const long copied = forks_under_way > 0 ? -1 : read_memory_file(from, to, size);
    process_with_open_file = 0;
    return copied;
  }

  /// The file is open for only a moment, as the host may close descriptors that aren't its own.
  /// Unlike their wrappers, these calls are no cancellation points.
  static long read_memory_file(Address from, void* to, std::size_t size) noexcept {
    const long file = syscall(SYS_openat, AT_FDCWD, "/proc/thread-self/mem", O_RDONLY | O_CLOEXEC);
    if (file < 0) return -1;
    const long copied = syscall(SYS_pread64, file, to, size, from);
    syscall(SYS_close, file);
    return copied;
  }

  /// A fork waits until the file is closed, lest the child be able to read its parent's memory. A
  /// mutex would hang a signal handler that forks within a fork.
  [[gnu::cold]] static bool watch_forks() noexcept {
    const auto before = [] {
      has_forked = true;
      ++forks_under_way;
      while (process_with_open_file == getpid()) sched_yield();
    };
    return pthread_atfork(
               before, [] { --forks_under_way; }, [] { forks_under_way = 0; }) == 0;
  }

  static inline std::atomic<pid_t> process_with_open_file{0};
  static inline std::atomic<int> forks_under_way{0};
  static inline std::atomic<bool> has_forked{false};
  static inline const bool is_under_valgrind =
      environment("LD_PRELOAD").find("vgpreload") != std::string::npos;
  static inline const bool watches_forks = watch_forks();  // A fork may precede the first scope.

  pid_t thread_ = 0;
  Way way_ = Way::pinning;
};

}  // namespace akin::detail::sampler
