// Tests whether a system call is safe to make. A seccomp filter may answer one by killing the
// process. So under a filter, each of akin's unusual calls is first made by a short-lived child
// that shares the process's memory.
#pragma once

#include <sched.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/syscall.h>
#include <sys/utsname.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cstddef>
#include <cstdint>
#include <cstdlib>
#include <vector>

namespace akin::detail {

// This is glibc's `clone` by its other name, which the sanitizers don't mistake for a fork.
// NOLINTNEXTLINE(modernize-avoid-variadic-functions)
static int bare_clone(int (*run)(void*), void* stack, int flags, void* argument, ...)
    __attribute__((weakref("__clone")));

/// While it lives, its thread blocks every signal, and so does any that this thread starts.
class AllSignalsBlocked {
 public:
  AllSignalsBlocked() noexcept { set(~std::uint64_t{0}, &before_); }
  ~AllSignalsBlocked() { set(before_, nullptr); }
  AllSignalsBlocked(const AllSignalsBlocked&) = delete;
  AllSignalsBlocked& operator=(const AllSignalsBlocked&) = delete;

 private:
  /// Unlike `pthread_sigmask`, this also blocks the signals that glibc keeps for itself.
  static void set(std::uint64_t mask, std::uint64_t* before) noexcept {
    syscall(SYS_rt_sigprocmask, SIG_SETMASK, &mask, before, sizeof mask);
  }

  std::uint64_t before_ = 0;
};

/// Before Linux 5.16, a core dump killed all processes that share the memory.
inline bool core_dumps_kill_sharers() noexcept {
  utsname system{};
  uname(&system);
  char* dot = nullptr;
  const long major = std::strtol(system.release, &dot, 10);
  return major < 5 || (major == 5 && std::strtol(dot + 1, nullptr, 10) < 16);
}

/// A system call's number, and arguments with which it changes nothing.
using HarmlessCall = std::array<long, 4>;

/// Whether the call leaves its process alive. The child has no exit signal, so the program's `wait`
/// and its SIGCHLD handler never see it.
inline bool is_survivable(HarmlessCall call) {
  if (prctl(PR_GET_SECCOMP) == 0 || &bare_clone == nullptr) return true;
  const auto make_call = [](void* erased) __attribute__((no_sanitize("address", "thread"))) {
    const long* words = static_cast<const long*>(erased);
    const rlimit no_core{};
    syscall(SYS_prlimit64, 0L, RLIMIT_CORE, &no_core, nullptr);
    syscall(words[0], words[1], words[2], words[3], 0L, 0L, 0L);
    return 0;
  };
  std::vector<char> stack(std::size_t{1} << 16U);
  const AllSignalsBlocked blocked;
  const bool stops_dumps = core_dumps_kill_sharers() && prctl(PR_GET_DUMPABLE) == 1;
  if (stops_dumps) prctl(PR_SET_DUMPABLE, 0L);
  const long child =
      bare_clone(make_call, stack.data() + stack.size(), CLONE_VM | CLONE_VFORK, call.data());
  int status = 0;
  if (child > 0) syscall(SYS_wait4, child, &status, __WALL, nullptr);
  if (stops_dumps) prctl(PR_SET_DUMPABLE, 1L);
  return !WIFSIGNALED(status);
}

}  // namespace akin::detail
