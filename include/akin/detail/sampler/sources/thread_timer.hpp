// The timer that sends a thread its samples, and the stack on which the thread receives them. The
// preloaded library uses this file too, so it needs nothing but libc.
#pragma once

#include <sys/auxv.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>
#include <ctime>
#include <optional>

#include <akin/detail/sampler/x86_64/timer_signal.hpp>

namespace akin::detail::sampler {

inline constexpr const char* no_signal_stack =
    "there was no room for its signal stack; raise `ulimit -v`";
inline constexpr const char* no_timer = "Linux gave it no timer; raise `ulimit -i`";
inline constexpr const char* small_signal_stack =
    "a sample could overflow its alternate signal stack; give that sysconf(_SC_SIGSTKSZ) bytes, or "
    "allow perf";

/// Creates a timer that counts only user time, as the ring source does. So it can't expire in a
/// system call.
inline std::optional<int> make_timer(pid_t thread, SignalTarget* target) noexcept {
  constexpr unsigned per_thread_user_time = 5;  // Linux's CPUCLOCK_PERTHREAD_MASK | CPUCLOCK_VIRT
  const auto clock =
      static_cast<clockid_t>(~static_cast<unsigned>(thread) << 3U | per_thread_user_time);
  sigevent event{};
  event.sigev_value.sival_ptr = target;
  event.sigev_notify = SIGEV_THREAD_ID;
  event.sigev_signo = TimerSignal::number;
  event._sigev_un._tid = thread;
  int timer = 0;
  if (syscall(SYS_timer_create, clock, &event, &timer) != 0) return std::nullopt;
  return timer;
}

/// Lets the timer expire after `first`, and then in each period. A `first` of zero stops it.
inline bool set_timer(int timer, std::chrono::nanoseconds first,
                      std::chrono::nanoseconds period) noexcept {
  const auto split = [](std::chrono::nanoseconds time) {
    return timespec{time.count() / std::nano::den, time.count() % std::nano::den};
  };
  const itimerspec times{split(period), split(first)};
  return syscall(SYS_timer_settime, timer, 0, &times, nullptr) == 0;
}

inline void delete_timer(std::optional<int>& timer) noexcept {
  if (timer) syscall(SYS_timer_delete, *timer);
  timer.reset();
}

/// CPU-time timers fire only at Linux's ticks, whose length is the resolution of the coarse clock.
inline std::chrono::nanoseconds tick_length() noexcept {
  timespec tick{};
  clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
  return std::chrono::nanoseconds{tick.tv_nsec};
}

/// Returns the signal stack size that glibc recommends: four signal frames, whose size Linux
/// reports from 5.14 on.
inline std::size_t recommended_signal_stack() noexcept {
  constexpr unsigned long size_of_frame = 51;  // AT_MINSIGSTKSZ
  return 4 * std::max(getauxval(size_of_frame), 2048UL);
}

/// Returns the calling thread's alternate signal stack. It asks Linux itself, since the preloaded
/// library's `sigaltstack` hides akin's stack.
inline stack_t signal_stack() noexcept {
  stack_t stack{};
  syscall(SYS_sigaltstack, nullptr, &stack);
  return stack;
}

/// Gives the calling thread the target's stack, unless it has an alternate signal stack. The thread
/// may be about to run on a fiber's stack, which has no room for a signal frame. Returns false if
/// the thread's own signal stack is too small.
inline bool provide_signal_stack(SignalTarget& target) noexcept {
  const std::size_t size = signal_stack().ss_size;
  if (size != 0) return !target.is_too_small(size);
  const stack_t stack{target.stack, 0, target.stack_size};
  target.uses_stack = syscall(SYS_sigaltstack, &stack, nullptr) == 0;
  return true;
}

}  // namespace akin::detail::sampler
