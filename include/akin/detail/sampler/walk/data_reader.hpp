// Reads the program's data for a walk.
//
// `process_vm_readv` pins the page that it reads, and since Linux 5.19 a page that is shared after
// a fork is copied before it is pinned. That would cost the program memory, TLB flushes and its
// huge pages. So a process that has forked is read in a way that pins none of its pages.
#pragma once

#include <fmt/compile.h>
#include <pthread.h>
#include <sys/mman.h>

#include <array>
#include <atomic>
#include <cstddef>

#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/call_trial.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/memory.hpp>

namespace akin::detail::sampler {

class DataReader {
 public:
  /// Finds out whether pins can be avoided. Must be called on one of the program's threads, before
  /// the first read. Valgrind would report reads without pins as errors of the program.
  static void require_available() {
    can_avoid_pins = !is_under_valgrind() && is_survivable({SYS_madvise, 0, 0, populate_read}) &&
                     is_survivable({SYS_process_vm_writev});
  }

  DataReader() = default;

  /// The thread of another process that is about to be read, if that process shares pages after a
  /// fork.
  static inline std::atomic<pid_t> thread_of_forked_other{0};

  /// `thread` is the calling thread, or one of another process.
  explicit DataReader(pid_t thread)
      : thread_{thread},
        avoids_pins_{has_forked && can_avoid_pins && thread == this_thread_id()},
        reads_file_{thread == thread_of_forked_other} {}

  /// Copies bytes that lie within one page. Returns whether they could be read.
  [[nodiscard]] bool read(Address from, void* to, std::size_t size) const noexcept {
    if (avoids_pins_ && is_plain_memory(from) && write_to_own(from, to, size)) return true;
    return reads_file_ ? read_file(from, to, size) : read_memory(thread_, from, to, size) == size;
  }

 private:
  static constexpr long populate_read = 22;  // MADV_POPULATE_READ, which older headers lack

  /// Whether the page is ordinary memory, since reading a device's registers may change them. This
  /// advice, from Linux 5.14 on, refuses the same pages as `process_vm_readv` does.
  static bool is_plain_memory(Address address) noexcept {
    constexpr Address page = 4096;
    return syscall(SYS_madvise, address / page * page, page, populate_read) == 0;
  }

  /// Copies with `process_vm_writev`, which pins only the destination, and that is akin's own page.
  bool write_to_own(Address from, void* to, std::size_t size) const noexcept {
    const iovec source = piece_at(from, size);
    const iovec room{to, size};
    return syscall(SYS_process_vm_writev, long{thread_}, &source, 1UL, &room, 1UL, 0UL) ==
           static_cast<long>(size);
  }

  /// Copies from another process through /proc, which is slower but pins nothing.
  bool read_file(Address from, void* to, std::size_t size) const noexcept {
    std::array<char, 32> path{};
    fmt::format_to(path.data(), FMT_COMPILE("/proc/{}/mem"), thread_);
    const BareFile memory{path.data()};
    return syscall(SYS_pread64, memory.descriptor(), to, size, from) == static_cast<long>(size);
  }

  static inline std::atomic<bool> can_avoid_pins{false};
  static inline std::atomic<bool> has_forked{false};
  // The handler is installed at start-up, since a fork may come before the first scope.
  [[gnu::used]] static inline const bool watches_forks =
      pthread_atfork([] { has_forked = true; }, nullptr, nullptr) == 0;

  pid_t thread_ = 0;
  bool avoids_pins_ = false;
  bool reads_file_ = false;
};

}  // namespace akin::detail::sampler
