// Takes samples with a perf task-clock event, which needs no PMU and no root, and sends no signal.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <string>

#include <akin/detail/counters/perf/linux.hpp>
#include <akin/detail/counters/perf/refusal.hpp>
#include <akin/detail/sampler/sources/source.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail::sampler {

/// An open perf event that samples the time in user mode. It starts disabled.
struct TaskClock {
  static perf_event_attr request_for(std::chrono::nanoseconds period) {
    perf_event_attr request{};
    request.size = sizeof request;
    request.type = PERF_TYPE_SOFTWARE;
    request.config = PERF_COUNT_SW_TASK_CLOCK;
    request.sample_period = static_cast<std::uint64_t>(period.count());
    request.sample_type = Sample::fields;
    request.sample_regs_user = Sample::register_mask;
    request.sample_stack_user = Sample::stack_capacity;
    request.disabled = 1;
    request.exclude_kernel = 1;
    request.exclude_hv = 1;
    return request;
  }

  /// A `cpu` of -1 stands for whichever the thread runs on.
  TaskClock(perf_event_attr request, pid_t thread, int cpu = -1)
      : descriptor{static_cast<int>(syscall(SYS_perf_event_open, &request, long{thread}, long{cpu},
                                            -1L, PERF_FLAG_FD_CLOEXEC))} {}
  ~TaskClock() {
    if (descriptor >= 0) syscall(SYS_close, descriptor);
  }
  TaskClock(const TaskClock&) = delete;
  TaskClock& operator=(const TaskClock&) = delete;

  int descriptor;
};

class RingSource final : public Source {
 public:
  /// Throws an error that gives the cause, unless perf lets this process sample itself.
  static void require_available() {
    perf::Linux system;
    if (!is_survivable({SYS_perf_event_open}))
      fail("perf_event_open failed: {}", perf::why_refused(EPERM, system));
    const TaskClock event{TaskClock::request_for(std::chrono::seconds{1}), 0};
    if (event.descriptor < 0) fail("perf_event_open failed: {}", perf::why_refused(errno, system));
    constexpr std::size_t smallest_ring = 8192;
    void* ring = map_event(event.descriptor, smallest_ring);
    if (ring == MAP_FAILED) fail("perf's buffer can't be mapped ({})", std::strerror(errno));
    munmap(ring, smallest_ring);
  }

  /// The mapping keeps the event alive, so the descriptor is closed at once. An open one would
  /// count against the program's limit, and the program might close it by mistake or pass it to a
  /// child.
  Refusal arm(Stream& stream, std::chrono::nanoseconds period, bool is_once) override {
    const TaskClock event{TaskClock::request_for(period), stream.thread};
    if (event.descriptor < 0) {
      return errno == EMFILE ? "the process is short of file descriptors; raise `ulimit -n`"
                             : "perf_event_open refused it; set AKIN_SAMPLER=signal";
    }
    if (!stream.ring.connect(event.descriptor))
      return "perf's buffers used up the memory that may be locked; raise `ulimit -l`";
    stream.clear_markers();
    // The event starts only now, since mapping takes long enough to shift a short thread's samples.
    const unsigned long start = is_once ? PERF_EVENT_IOC_REFRESH : PERF_EVENT_IOC_ENABLE;
    syscall(SYS_ioctl, event.descriptor, start, is_once ? 1L : 0L);
    return nullptr;
  }

  void disarm(Stream& stream) override { stream.ring.disconnect(); }
};

}  // namespace akin::detail::sampler
