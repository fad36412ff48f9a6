// Samples from a perf task-clock event. It needs no PMU and no root, and sends no signal.
#pragma once

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <cerrno>
#include <chrono>
#include <cstring>
#include <string>

#include <akin/backends/perf/linux.hpp>
#include <akin/backends/perf/refusal.hpp>
#include <akin/backends/sampler/source.hpp>

namespace akin::detail::sampler {

class RingSource final : public Source {
 public:
  /// Throws, with the cause, unless perf lets this process sample itself.
  static void try_out() {
    const Event event{0, std::chrono::seconds{1}};
    constexpr std::size_t smallest_ring = 8192;
    void* ring = mmap(nullptr, smallest_ring, PROT_READ, MAP_SHARED, event.descriptor, 0);
    if (ring == MAP_FAILED) fail("perf's buffer can't be mapped ({})", std::strerror(errno));
    munmap(ring, smallest_ring);
  }

  /// The mapping keeps the event alive, so no descriptor stays open for the host to run out of,
  /// to close by mistake or to pass to a child.
  void arm(Stream& stream, std::chrono::nanoseconds period) override {
    const Event event{stream.thread, period};
    stream.ring.connect(event.descriptor);
    stream.own_marks.clear();
    stream.team_marks.clear();
  }

  void disarm(Stream& stream) override { stream.ring.disconnect(); }

 private:
  struct Event {
    Event(pid_t thread, std::chrono::nanoseconds period) {
      perf_event_attr request{};
      request.size = sizeof request;
      request.type = PERF_TYPE_SOFTWARE;
      request.config = PERF_COUNT_SW_TASK_CLOCK;
      request.sample_period = static_cast<std::uint64_t>(period.count());
      request.sample_type = Sample::fields;
      request.sample_regs_user = Sample::register_mask;
      request.sample_stack_user = Sample::stack_capacity;
      request.exclude_kernel = 1;
      request.exclude_hv = 1;
      descriptor = static_cast<int>(
          syscall(SYS_perf_event_open, &request, long{thread}, -1L, -1L, PERF_FLAG_FD_CLOEXEC));
      if (descriptor >= 0) return;
      perf::Linux system;
      fail("perf_event_open failed: {}", perf::why_refused(errno, system));
    }
    ~Event() { close(descriptor); }
    Event(const Event&) = delete;
    Event& operator=(const Event&) = delete;

    int descriptor;
  };
};

}  // namespace akin::detail::sampler
