// The `roofline` back end: it measures the machine's bandwidth and peak once, and counts nothing.
#pragma once

#include <sys/mman.h>
#include <unistd.h>

#include <algorithm>
#include <cerrno>
#include <cstddef>
#include <cstring>
#include <memory>
#include <string>

#include <akin/collect/backend.hpp>
#include <akin/detail/counters/roofline/calibration_threads.hpp>
#include <akin/detail/counters/roofline/ceilings.hpp>
#include <akin/detail/features/sets/roofline.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::roofline {

class CalibrationBackend final : public Backend {
 public:
  [[nodiscard]] std::string name() const override { return "roofline"; }

  std::string start(Counters& /*counters*/) override {
    CalibrationThreads team;
    threads_ = team.size();
    bytes_per_second_ = measure_bandwidth(team);
    flops_per_second_ = best_rate(team, [](std::size_t) { return run_multiply_adds(); });
    return fmt::format("{:.1f} GB/s and {:.1f} GFLOP/s on {} thread{}", bytes_per_second_ / 1e9,
                       flops_per_second_ / 1e9, threads_, threads_ == 1 ? "" : "s");
  }

  std::unique_ptr<Probe> attach() override { return nullptr; }

 private:
  [[nodiscard]] Requirements requirements() const override {
    return {"it calibrates only on request"};
  }

  void annotate(Origin& origin) const override {
    origin.metadata[bandwidth_key] = fmt::format("{:.0f}", bytes_per_second_);
    origin.metadata[team_size_key] = std::to_string(threads_);
    if (flops_per_second_ > 0) origin.metadata[peak_key] = fmt::format("{:.0f}", flops_per_second_);
  }

  /// Returns the best rate of a few rounds, since other work on the machine can only slow a round
  /// down.
  template <class Step>
  static double best_rate(CalibrationThreads& team, Step step) {
    constexpr int rounds = 3;
    constexpr double round_seconds = 0.04;
    double best = 0;
    for (int round = 0; round < rounds; ++round) {
      const Stopwatch stopwatch;
      const double done = team.run([&](std::size_t member) {
        double sum = step(member);
        while (stopwatch.seconds() < round_seconds) sum += step(member);
        return sum;
      });
      best = std::max(best, done / stopwatch.seconds());
    }
    return best;
  }

  /// The memory that each thread streams through, well beyond the caches. A CPU with many cores may
  /// have a last-level cache for every few of them.
  static std::size_t bytes_per_thread(std::size_t threads) {
    constexpr std::size_t mebibyte = std::size_t{1} << 20U;
    const auto cache = static_cast<std::size_t>(std::max(sysconf(_SC_LEVEL3_CACHE_SIZE), 0L));
    const std::size_t all = std::clamp(4 * cache, 256 * mebibyte, 1024 * mebibyte);
    return std::max(all / threads / mebibyte, std::size_t{16}) * mebibyte;
  }

  static double measure_bandwidth(CalibrationThreads& team) {
    const std::size_t part = bytes_per_thread(team.size());
    const std::size_t size = part * team.size();
    void* mapped = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (mapped == MAP_FAILED) fail("it needs {} MB: {}", size >> 20U, std::strerror(errno));
    const auto unmap = [size](char* memory) { munmap(memory, size); };
    const std::unique_ptr<char, decltype(unmap)> memory{static_cast<char*>(mapped), unmap};
    const auto part_of = [&](std::size_t member) { return memory.get() + member * part; };
    // Each thread touches its part first, which puts that on the thread's own NUMA node.
    team.run([&](std::size_t member) {
      std::memset(part_of(member), 1, part);
      return 0.0;
    });
    double best = 0;
    for (const auto move : {copy_half, compare_halves}) {
      best = std::max(
          best, best_rate(team, [&](std::size_t member) { return move(part_of(member), part); }));
    }
    return best;
  }

  std::size_t threads_ = 0;
  double bytes_per_second_ = 0;
  double flops_per_second_ = 0;
};

}  // namespace akin::detail::roofline
