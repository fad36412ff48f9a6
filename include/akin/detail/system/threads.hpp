// What Linux tells about the threads of this process.
#pragma once

#include <dirent.h>
#include <pthread.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <ctime>
#include <memory>
#include <vector>

#include <akin/detail/system/no_cancellation.hpp>

namespace akin::detail {

using Address = std::uint64_t;

/// A range of addresses, without its end.
struct Span {
  Address begin = 0;
  Address end = 0;
  [[nodiscard]] bool holds(Address address) const { return begin <= address && address < end; }
};

inline Span this_thread_stack() {
  pthread_attr_t attributes;
  if (pthread_getattr_np(pthread_self(), &attributes) != 0) return {};
  void* lowest = nullptr;
  std::size_t size = 0;
  pthread_attr_getstack(&attributes, &lowest, &size);
  pthread_attr_destroy(&attributes);
  return {reinterpret_cast<Address>(lowest), reinterpret_cast<Address>(lowest) + size};
}

inline pid_t this_thread_id() noexcept { return static_cast<pid_t>(syscall(SYS_gettid)); }

/// A thread's CPU-time clock, encoded as `pthread_getcpuclockid` does it. That function needs a
/// `pthread_t`, which akin doesn't have.
inline clockid_t cpu_clock_of(pid_t thread) noexcept {
  constexpr unsigned scheduler_time_of_thread = 6;
  return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | scheduler_time_of_thread);
}

inline bool contains(const std::vector<pid_t>& threads, pid_t thread) {
  return std::find(threads.begin(), threads.end(), thread) != threads.end();
}

/// The ids of the process's threads; none where /proc can't be read.
inline std::vector<pid_t> list_threads() {
  const NoCancellation no_cancellation;
  std::vector<pid_t> threads;
  const std::unique_ptr<DIR, int (*)(DIR*)> folder{opendir("/proc/self/task"), closedir};
  if (folder == nullptr) return threads;
  while (const dirent* entry = readdir(folder.get())) {
    const auto thread = static_cast<pid_t>(std::strtol(entry->d_name, nullptr, 10));
    if (thread > 0) threads.push_back(thread);
  }
  return threads;
}

}  // namespace akin::detail
