// What Linux and OpenMP tell about the threads of this process.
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

#include <akin/collect/no_cancellation.hpp>

namespace akin::detail {

using Address = std::uint64_t;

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

/// As pthread_getcpuclockid makes it, which needs a handle that akin doesn't have.
inline clockid_t cpu_clock_of(pid_t thread) noexcept {
  constexpr unsigned scheduler_time_of_thread = 6;
  return static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | scheduler_time_of_thread);
}

inline bool contains(const std::vector<pid_t>& threads, pid_t thread) {
  return std::find(threads.begin(), threads.end(), thread) != threads.end();
}

/// Empty where /proc can't be read.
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

// A weak reference is null in a program without OpenMP. Unlike a weak declaration, it leaves the
// program's own references to the function as they are.
static int weak_omp_get_level() __attribute__((weakref("omp_get_level")));
static int weak_omp_get_ancestor_thread_num(int level)
    __attribute__((weakref("omp_get_ancestor_thread_num")));

[[maybe_unused]] static int weak_omp_get_max_threads()
    __attribute__((weakref("omp_get_max_threads")));
[[maybe_unused]] static int weak_omp_get_team_size(int level)
    __attribute__((weakref("omp_get_team_size")));

inline bool has_openmp() noexcept { return &weak_omp_get_level != nullptr; }

inline bool in_parallel_region() noexcept { return has_openmp() && weak_omp_get_level() > 0; }

/// As against a team's leader, which is one of the program's own threads.
inline bool is_openmp_worker() noexcept {
  return &weak_omp_get_ancestor_thread_num != nullptr && weak_omp_get_ancestor_thread_num(1) > 0;
}

}  // namespace akin::detail
