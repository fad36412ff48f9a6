// Takes samples with a timer on a thread's CPU time, for machines that refuse perf.
#pragma once

#include <sys/auxv.h>

#include <algorithm>
#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <ctime>
#include <optional>

#include <akin/detail/sampler/sources/source.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/system/call_trial.hpp>
#include <akin/detail/system/stack_mapping.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::sampler {

class SignalSource final : public Source {
 public:
  /// Throws an error that gives the cause, unless a timer can be created.
  static void require_available() {
    if (!is_survivable({SYS_timer_create})) throw Error{"a seccomp filter kills on timer_create"};
    const std::optional<int> timer = make_timer(this_thread_id(), nullptr);
    if (!timer) fail("timer_create failed: {}", std::strerror(errno));
    syscall(SYS_timer_delete, *timer);
  }

  Refusal arm(Stream& stream, std::chrono::nanoseconds period, bool /*is_once*/) override {
    SignalTarget& target = stream.signal_target;
    if (!stream.timer) {
      char* stack = target.stack != nullptr ? target.stack : map_stack(SignalTarget::stack_size);
      if (stack == nullptr) return "there was no room for its signal stack; raise `ulimit -v`";
      target = {stream.ring.page(), stream.thread, stack, least_host_stack_};
      TimerSignal::keep_handler();
      stream.timer = make_timer(stream.thread, &target);
    }
    const itimerspec times{{0, period.count()}, {0, period.count()}};
    if (stream.timer && syscall(SYS_timer_settime, *stream.timer, 0, &times, nullptr) == 0)
      return nullptr;
    return "Linux gave it no timer; raise `ulimit -i`";
  }

  void disarm(Stream& stream) override {
    if (stream.timer) syscall(SYS_timer_delete, *stream.timer);
    stream.timer.reset();
    // A thread that is still alive keeps its signal stack, so the stream must not reuse that stack.
    SignalTarget& target = stream.signal_target;
    if (target.uses_stack && cpu_seconds(cpu_clock_of(stream.thread)) > 0) target.stack = nullptr;
  }

  /// CPU-time timers fire only at Linux's ticks, whose length is the resolution of the coarse
  /// clock.
  [[nodiscard]] std::chrono::nanoseconds shortest_period() const override {
    timespec tick{};
    clock_getres(CLOCK_MONOTONIC_COARSE, &tick);
    return std::chrono::nanoseconds{tick.tv_nsec};
  }

  /// Gives the thread an alternate signal stack unless it has one. The thread may be about to run
  /// on a fiber's stack, which has no room for a signal frame.
  void enter_thread(Stream& stream) override {
    SignalTarget& target = stream.signal_target;
    TimerSignal::unblock();
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    if (target.is_too_small(stack.ss_size)) target.has_small_stack = true;
    if (stack.ss_size != 0) return;
    stack = {target.stack, 0, SignalTarget::stack_size};
    target.uses_stack = sigaltstack(&stack, nullptr) == 0;
  }

  void leave_thread(Stream& stream) override {
    SignalTarget& target = stream.signal_target;
    // Otherwise a last sample would install the signal stack again.
    target.thread = 0;
    stack_t stack{};
    sigaltstack(nullptr, &stack);
    stack.ss_flags = SS_DISABLE;
    if (stack.ss_sp != target.stack || sigaltstack(&stack, nullptr) == 0) target.uses_stack = false;
  }

  Refusal check(Stream& stream) override {
    TimerSignal::keep_handler();
    if (!stream.signal_target.has_small_stack) return nullptr;
    return "a sample could overflow its alternate signal stack; give that sysconf(_SC_SIGSTKSZ) "
           "bytes, or allow perf";
  }

 private:
  /// Creates a timer that counts only user time, as the ring source does. So it can't expire in a
  /// system call.
  static std::optional<int> make_timer(pid_t thread, SignalTarget* target) noexcept {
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

  /// Returns the signal stack size that glibc recommends: four signal frames, whose size Linux
  /// reports from 5.14 on.
  static std::size_t recommended_stack() {
    constexpr unsigned long size_of_frame = 51;  // AT_MINSIGSTKSZ
    return 4 * std::max(getauxval(size_of_frame), 2048UL);
  }

  std::size_t least_host_stack_ = recommended_stack();
};

}  // namespace akin::detail::sampler
