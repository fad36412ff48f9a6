// Finds OpenMP's worker threads as they start and end.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/system/call_trial.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

struct Worker {
  pid_t thread;
  Address argument;  ///< The argument that the runtime passed to the thread's start routine.
};

class WorkerFinder {
 public:
  [[nodiscard]] const OpenMpRuntime& runtime() const { return runtime_; }
  [[nodiscard]] const std::vector<pid_t>& threads() const { return threads_; }
  [[nodiscard]] bool has_ended(pid_t thread) const { return !contains(threads_, thread); }

  /// Whether a listed thread has yet to start, so that it may still prove to be a worker. One that
  /// has run for a while without becoming known is not made by pthreads.
  [[nodiscard]] bool is_starting(pid_t thread) const {
    constexpr double longest_start_seconds = 0.01;
    return may_ask_ && !contains(examined_, thread) &&
           cpu_seconds(cpu_clock_of(thread)) < longest_start_seconds;
  }

  /// Whether the list of threads should be read again. The link count of /proc/self/task follows
  /// the number of threads, and is far cheaper to read than the folder.
  bool may_be_outdated() {
    constexpr unsigned checks_between_listings = 16;
    struct stat folder {};
    stat("/proc/self/task", &folder);
    const bool changed = std::exchange(thread_links_, folder.st_nlink) != folder.st_nlink;
    if (changed) checks_ = 0;
    // A thread that had only just started could not be examined. It is tried again at once, but not
    // for ever.
    const bool awaits_one = examined_.size() < threads_.size() && checks_ < checks_between_listings;
    return checks_++ % checks_between_listings == 0 || awaits_one;
  }

  /// Lists the process's threads again, and returns the workers that are new.
  std::vector<Worker> take() {
    std::vector<pid_t> threads = list_threads();
    if (threads.empty()) return {};
    threads_ = std::move(threads);
    std::vector<Worker> workers;
    std::vector<pid_t> examined;
    bool has_searched = false;
    for (const pid_t thread : threads_) {
      if (!contains(examined_, thread)) {
        const Address descriptor = may_ask_ ? OpenMpRuntime::descriptor_of(thread) : 0;
        if (descriptor == 0) continue;  // it is too early to tell what the thread is
        if (!runtime_.is_located() && !has_searched) {
          runtime_.locate();
          has_searched = true;
        }
        const auto argument = runtime_.worker_argument(descriptor);
        if (argument) workers.push_back({thread, *argument});
      }
      examined.push_back(thread);
    }
    examined_ = std::move(examined);
    return workers;
  }

 private:
  OpenMpRuntime runtime_;
  std::vector<pid_t> threads_;
  std::vector<pid_t> examined_;
  nlink_t thread_links_ = 0;
  unsigned checks_ = 0;
  bool may_ask_ = is_survivable({SYS_get_robust_list}) && is_survivable({SYS_process_vm_readv});
};

}  // namespace akin::detail
