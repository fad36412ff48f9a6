// A program with a copy of akin's signal handler of its own, which it uses as the signal source
// does.
#include <unistd.h>

#include <cstdio>
#include <thread>

#include <akin/detail/sampler/sources/ring.hpp>
#include <akin/detail/sampler/sources/thread_timer.hpp>
#include <akin/detail/system/stack_mapping.hpp>

#include "spin.hpp"

// NOLINTNEXTLINE(bugprone-exception-escape): the abort fails the test
int main() {
  using namespace akin::detail;
  using namespace akin::detail::sampler;
  const Ring ring;
  static SignalTarget target{ring.page(), this_thread_id(), map_stack(SignalTarget{}.stack_size)};
  TimerSignal::keep_handler();
  set_timer(make_timer(target.thread, &target).value(), tick_length(), tick_length());
  // Each round gives both copies a chance to replace the other. `setuid` returns only once glibc's
  // handler has run on every thread.
  for (int round = 0; round < 3; ++round) {
    std::thread{[] {
      for (;;) pause();
    }}.detach();
    TimerSignal::keep_handler();
    if (setuid(getuid()) != 0) return 1;
  }
  spin();
  std::puts(ring.unread_samples() > 0 ? "sampled" : "not sampled");
  std::fflush(stdout);
  _exit(0);
}
