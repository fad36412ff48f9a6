// Takes bursts: two samples of one thread that lie about 0.1 ms apart. The usual samples are too
// far apart to fall in the same call of a short kernel, which counting its instructions needs.
#pragma once

#include <sys/mman.h>

#include <algorithm>
#include <array>
#include <chrono>
#include <cstddef>
#include <optional>
#include <utility>

#include <akin/detail/sampler/sources/ring_source.hpp>
#include <akin/detail/system/random.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

class BurstSource {
 public:
  BurstSource() : sample_seconds_{seconds_per_sample()} {}
  ~BurstSource() { stop(); }
  BurstSource(const BurstSource&) = delete;
  BurstSource& operator=(const BurstSource&) = delete;

  /// Takes a burst as soon as the thread runs, in place of any earlier one. The gaps vary,
  /// so that calls of a steady length can't stay in step with them.
  void start(pid_t thread) {
    stop();
    gap_ = shortest_gap + std::chrono::microseconds{random_.below(shortest_gap.count())};
    const TaskClock event{TaskClock::request_for(gap_), thread};
    void* buffer = event.descriptor >= 0 ? map_event(event.descriptor, mapped_size) : MAP_FAILED;
    if (buffer == MAP_FAILED) return;
    buffer_ = static_cast<perf_event_mmap_page*>(buffer);
    syscall(SYS_ioctl, event.descriptor, PERF_EVENT_IOC_REFRESH, 2L);
  }

  /// Returns the burst if it is complete, and ends it either way.
  std::optional<Burst> take() {
    std::optional<Burst> burst;
    // If a sample takes half of the gap, too little is known about the rest.
    const bool is_usable = 2 * sample_seconds_ < Seconds{gap_}.count();
    if (buffer_ != nullptr && is_usable &&
        __atomic_load_n(&buffer_->data_head, __ATOMIC_ACQUIRE) == 2 * sizeof(Sample)) {
      const auto* samples =
          reinterpret_cast<const Sample*>(reinterpret_cast<char*>(buffer_) + Ring::page_size);
      burst = {samples[0], samples[1], Seconds{gap_}.count() - sample_seconds_};
    }
    stop();
    return burst;
  }

 private:
  using Seconds = std::chrono::duration<double>;
  static constexpr std::chrono::microseconds shortest_gap{80};
  static constexpr std::size_t mapped_size = 2 * Ring::page_size;

  void stop() {
    if (buffer_ != nullptr) munmap(buffer_, mapped_size);
    buffer_ = nullptr;
  }

  /// Returns the time that a sample takes from its thread, which is a sizeable part of the gap in a
  /// virtual machine. The calling thread samples itself, and watches its clock jump.
  double seconds_per_sample() {
    constexpr std::size_t trials = 9;
    std::array<double, trials> jumps{};
    for (double& longest : jumps) {
      start(0);
      const Stopwatch clock;
      for (double now = 0; now < 1.5 * Seconds{gap_}.count();) {
        const double before = std::exchange(now, clock.seconds());
        longest = std::max(longest, now - before);
      }
    }
    stop();
    std::sort(jumps.begin(), jumps.end());
    return jumps[trials / 2];
  }

  perf_event_mmap_page* buffer_ = nullptr;
  Random random_;
  std::chrono::microseconds gap_{};
  double sample_seconds_;
};

}  // namespace akin::detail::sampler
