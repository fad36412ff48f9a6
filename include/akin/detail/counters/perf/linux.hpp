// The real system calls and instructions behind `perf::System`.
#pragma once

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <atomic>
#include <cerrno>

#include <akin/detail/api.hpp>
#include <akin/detail/counters/perf/system.hpp>
#include <akin/detail/system/call_trial.hpp>
#include <akin/detail/system/checkers.hpp>
#include <akin/detail/system/machine_facts.hpp>
#include <akin/detail/system/no_cancellation.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::perf {

class Linux final : public System {
 public:
  /// Moves each descriptor to a high number. That leaves the low numbers to the program, however
  /// many threads it has. And if the program closes all descriptors, its next files don't get
  /// numbers that akin reads.
  int open(const perf_event_attr& request, int leader, pid_t thread) override {
    if (!may_open_) may_open_ = is_survivable({SYS_perf_event_open});
    if (!may_open_) return -EPERM;
    const NoCancellation no_cancellation;
    const auto opened = static_cast<int>(syscall(SYS_perf_event_open, &request, long{thread}, -1L,
                                                 long{leader}, PERF_FLAG_FD_CLOEXEC));
    if (opened < 0) return -errno;
    rlimit limit{};
    getrlimit(RLIMIT_NOFILE, &limit);
    const int lowest = static_cast<int>(std::min<rlim_t>(limit.rlim_cur / 2, FD_SETSIZE));
    const int moved = fcntl(opened, F_DUPFD_CLOEXEC, lowest);
    ::close(opened);
    if (moved < 0) return -EMFILE;
    if (moved < most_descriptors) {
      id_at(moved) = id_of(moved);
      return moved;
    }
    ::close(moved);
    return -EMFILE;
  }

  void enable(int leader) override { ioctl(leader, PERF_EVENT_IOC_ENABLE, 0); }

  void close(int event) override {
    const NoCancellation no_cancellation;
    const std::uint64_t id = id_at(event).exchange(0);
    if (id != 0 && id == id_of(event)) ::close(event);
  }

  /// Makes the system call directly, since libc's `read` is a cancellation point.
  long read(int leader, std::uint64_t* words, std::size_t bytes) override {
    const long size = syscall(SYS_read, long{leader}, words, bytes);
    return size < 0 ? -errno : size;
  }

  /// A ring is mapped writable, so that Linux doesn't overwrite samples before they are read.
  perf_event_mmap_page* map(int event, std::size_t ring_pages) override {
    const int access = ring_pages > 0 ? PROT_READ | PROT_WRITE : PROT_READ;
    void* page = mmap(nullptr, (1 + ring_pages) * page_size(), access, MAP_SHARED, event, 0);
    return page != MAP_FAILED ? static_cast<perf_event_mmap_page*>(page) : nullptr;
  }

  void unmap(perf_event_mmap_page* page, std::size_t ring_pages) override {
    munmap(page, (1 + ring_pages) * page_size());
  }

#ifdef __x86_64__
  /// valgrind doesn't know `rdpmc`. On a hybrid CPU, the instruction faults if the thread has just
  /// moved to a core type with fewer counters.
  bool allows_rdpmc() override { return !is_under_valgrind() && !is_hybrid(*this); }

  std::uint64_t rdpmc(std::uint32_t counter) override {
    std::uint32_t low = 0;
    std::uint32_t high = 0;
    asm volatile("rdpmc" : "=a"(low), "=d"(high) : "c"(counter) : "memory");
    return std::uint64_t{high} << 32U | low;
  }
  std::uint64_t rdtsc() override { return __builtin_ia32_rdtsc(); }
#else
  bool allows_rdpmc() override { return false; }
  std::uint64_t rdpmc(std::uint32_t /*counter*/) override { throw Error{"rdpmc needs x86-64"}; }
  std::uint64_t rdtsc() override { throw Error{"rdtsc needs x86-64"}; }
#endif

  std::string entry(const std::string& path, std::string_view prefix) override {
    return system_file_entry(path, prefix);
  }

  void forked() override {
    for (int event = 0; event < most_descriptors; ++event) close(event);
  }

 private:
  static constexpr int most_descriptors = 8192;

  static std::size_t page_size() { return static_cast<std::size_t>(sysconf(_SC_PAGESIZE)); }

  /// The id of a descriptor's perf event, or zero if it is anything else.
  static std::uint64_t id_of(int descriptor) {
    std::uint64_t id = 0;
    ioctl(descriptor, PERF_EVENT_IOC_ID, &id);
    return id;
  }

  /// The id that akin's event had when it got this descriptor. The table has no lock, which a fork
  /// could leave held.
  AKIN_SHARED_STATE static std::atomic<std::uint64_t>& id_at(int descriptor) {
    static std::array<std::atomic<std::uint64_t>, most_descriptors> ids;
    return ids[static_cast<std::size_t>(descriptor)];
  }

  std::atomic<bool> may_open_{false};
};

}  // namespace akin::detail::perf
