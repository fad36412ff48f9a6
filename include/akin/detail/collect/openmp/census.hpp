// Keeps track of OpenMP's workers as they come and go.
#pragma once

#include <sys/stat.h>

#include <cstddef>
#include <utility>
#include <vector>

#include <akin/detail/collect/openmp/runtime.hpp>
#include <akin/detail/system/call_trial.hpp>

namespace akin::detail {

struct Worker {
  pid_t thread;
  Address argument;  ///< that the runtime started it with
};

class Census {
 public:
  [[nodiscard]] const OpenMpRuntime& runtime() const { return runtime_; }
  [[nodiscard]] const std::vector<pid_t>& threads() const { return threads_; }
  [[nodiscard]] bool has_ended(pid_t thread) const { return !contains(threads_, thread); }

  /// The folder's link count follows the number of threads, and is far cheaper than a listing.
  bool may_be_outdated() {
    constexpr unsigned looks_between_listings = 16;
    struct stat folder {};
    stat("/proc/self/task", &folder);
    const bool changed = std::exchange(thread_links_, folder.st_nlink) != folder.st_nlink;
    if (changed) looks_ = 0;
    // A thread that was too young to be examined is tried again at once, but not for ever.
    const bool awaits_one = examined_.size() < threads_.size() && looks_ < looks_between_listings;
    return looks_++ % looks_between_listings == 0 || awaits_one;
  }

  /// Returns the workers that are new.
  std::vector<Worker> take() {
    std::vector<pid_t> threads = list_threads();
    if (threads.empty()) return {};
    threads_ = std::move(threads);
    std::vector<Worker> workers;
    std::vector<pid_t> examined;
    bool located = false;
    for (const pid_t thread : threads_) {
      if (!contains(examined_, thread)) {
        const Address descriptor = may_ask_ ? OpenMpRuntime::descriptor_of(thread) : 0;
        if (descriptor == 0) continue;  // it is too early to tell what the thread is
        if (!runtime_.is_located() && !std::exchange(located, true)) runtime_.locate();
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
  unsigned looks_ = 0;
  bool may_ask_ = is_survivable({SYS_get_robust_list}) && is_survivable({SYS_process_vm_readv});
};

}  // namespace akin::detail
