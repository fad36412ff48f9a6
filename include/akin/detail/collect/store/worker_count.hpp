// Counts a process's forked workers, so that a worker that leaves no profile is reported.
#pragma once

#include <sys/mman.h>

#include <atomic>
#include <new>

namespace akin::detail {

inline constexpr const char* separate_workers_message =
    "some forked workers had not ended when this file was written, or it is a checkpoint; they "
    "have files of their own beside it, which `akin merge` adds";

/// It lies in shared memory, so all of the process's descendants update the same counts.
struct WorkerCount {
  static WorkerCount& make() {
    void* page = mmap(nullptr, sizeof(WorkerCount), PROT_READ | PROT_WRITE,
                      MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    return *(page != MAP_FAILED ? new (page) WorkerCount : new WorkerCount);
  }

  std::atomic<long> with_scopes{0};
  std::atomic<long> with_files{0};
};

}  // namespace akin::detail
