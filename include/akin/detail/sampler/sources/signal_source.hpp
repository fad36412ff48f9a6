// Takes samples with a timer on a thread's CPU time, for machines that refuse perf.
#pragma once

#include <cerrno>
#include <chrono>
#include <csignal>
#include <cstring>
#include <ctime>
#include <optional>

#include <akin/detail/sampler/sources/source.hpp>
#include <akin/detail/sampler/sources/thread_timer.hpp>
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
    std::optional<int> timer = make_timer(this_thread_id(), nullptr);
    if (!timer) fail("timer_create failed: {}", std::strerror(errno));
    delete_timer(timer);
  }

  Refusal arm(Stream& stream, std::chrono::nanoseconds period, bool /*is_once*/) override {
    SignalTarget& target = stream.signal_target;
    if (!stream.timer) {
      char* stack = target.stack != nullptr ? target.stack : map_stack(target.stack_size);
      if (stack == nullptr) return no_signal_stack;
      target = {stream.ring.page(), stream.thread, stack, least_host_stack_};
      TimerSignal::keep_handler();
      stream.timer = make_timer(stream.thread, &target);
    }
    return stream.timer && set_timer(*stream.timer, period, period) ? nullptr : no_timer;
  }

  void disarm(Stream& stream) override {
    delete_timer(stream.timer);
    // A thread that is still alive keeps its signal stack, so the stream must not reuse that stack.
    SignalTarget& target = stream.signal_target;
    if (target.uses_stack && cpu_seconds(cpu_clock_of(stream.thread)) > 0) target.stack = nullptr;
  }

  [[nodiscard]] std::chrono::nanoseconds shortest_period() const override { return tick_length(); }

  void enter_thread(Stream& stream) override {
    TimerSignal::unblock();
    if (!provide_signal_stack(stream.signal_target)) stream.signal_target.has_small_stack = true;
  }

  void leave_thread(Stream& stream) override {
    SignalTarget& target = stream.signal_target;
    // Otherwise a last sample would install the signal stack again.
    target.thread = 0;
    stack_t stack = signal_stack();
    stack.ss_flags = SS_DISABLE;
    if (stack.ss_sp != target.stack || sigaltstack(&stack, nullptr) == 0) target.uses_stack = false;
  }

  Refusal check(Stream& stream) override {
    TimerSignal::keep_handler();
    return stream.signal_target.has_small_stack ? small_signal_stack : nullptr;
  }

 private:
  std::size_t least_host_stack_ = recommended_signal_stack();
};

}  // namespace akin::detail::sampler
