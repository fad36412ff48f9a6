// The cheapest steady clock, by which scopes are timed.
#pragma once

#include <chrono>
#include <cstdint>

#ifdef __x86_64__
#ifndef __cpuid  // the header has no include guard before GCC 11
#include <cpuid.h>
#endif
#endif

namespace akin::detail {

using Ticks = std::uint64_t;

/// It is the time-stamp counter where that has a constant rate. The rate is found by comparing it
/// with the system's clock over the collector's life, so start-up needs no calibration.
class Clock {
 public:
  [[nodiscard, gnu::always_inline]] Ticks now() const noexcept {
    return __builtin_expect(is_inline(), true) ? inline_now() : nanoseconds();
  }

  /// Whether `inline_now`, which calls no function, may be used in place of `now`.
  [[nodiscard, gnu::always_inline]] bool is_inline() const noexcept { return use_tsc_; }

  [[gnu::always_inline]] static Ticks inline_now() noexcept {
#ifdef __x86_64__
    return __builtin_ia32_rdtsc();
#else
    return nanoseconds();
#endif
  }

  [[nodiscard]] double seconds_per_tick() const noexcept {
    if (!use_tsc_) return 1e-9;
    constexpr Ticks shortest_baseline_ns = 200'000;
    Reading end = read_both();
    while (end.nanoseconds - start_.nanoseconds < shortest_baseline_ns) end = read_both();
    return 1e-9 * static_cast<double>(end.nanoseconds - start_.nanoseconds) /
           static_cast<double>(end.ticks - start_.ticks);
  }

 private:
  struct Reading {
    Ticks ticks;
    Ticks nanoseconds;
  };

  static Ticks nanoseconds() noexcept {
    const std::chrono::nanoseconds time = std::chrono::steady_clock::now().time_since_epoch();
    return static_cast<Ticks>(time.count());
  }

  static bool has_invariant_tsc() noexcept {
#ifdef __x86_64__
    unsigned unused = 0;
    unsigned power_management = 0;
    return __get_cpuid(0x80000007, &unused, &unused, &unused, &power_management) != 0 &&
           (power_management & (1U << 8U)) != 0;
#else
    return false;
#endif
  }

  /// Reads both clocks. It keeps the tightest of a few tries, since an interrupt between the two
  /// would skew the rate.
  [[nodiscard]] Reading read_both() const noexcept {
    Reading best{};
    Ticks best_gap = ~Ticks{0};
    for (int attempt = 0; attempt < 4; ++attempt) {
      const Ticks before = now();
      const Ticks time = nanoseconds();
      const Ticks gap = now() - before;
      if (gap >= best_gap) continue;
      best_gap = gap;
      best = {before + gap / 2, time};
    }
    return best;
  }

  bool use_tsc_ = has_invariant_tsc();
  Reading start_ = read_both();
};

}  // namespace akin::detail
