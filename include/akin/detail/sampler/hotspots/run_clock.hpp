// Compares the program's CPU time with what its samples account for.
//
// Time without samples may be a kernel's, as when a scope starts threads that end before they are
// found. So the run is divided into intervals, and such time counts as outside only if no scope was
// open in its interval, or if its thread is known to work for no kernel.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

#include <akin/detail/sampler/hotspots/outside_times.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/cpu_time.hpp>

namespace akin::detail::sampler {

class RunClock {
 public:
  void note_sample(double seconds) {
    lately_.sampled += seconds;
    lately_.variance += seconds * seconds;
  }

  /// Notes that a scope is open in the current interval.
  void note_scope() { has_scope_ = true; }

  /// Subtracts time that is not the program's own.
  void leave_out(const CpuTime& time) { left_out_ += time; }

  /// `unrelated` is the interval's time of threads that are not sampled as they help no kernel.
  void end_interval(bool is_scope_open, double unrelated) {
    const bool had_scopes = std::exchange(has_scope_, is_scope_open) || is_scope_open;
    const CpuTime now = CpuTime::of_process();
    Intervals& sum = had_scopes ? with_scopes_ : without_scopes_;
    sum.time += now - std::exchange(start_, now) - std::exchange(left_out_, {});
    sum.sampled += std::exchange(lately_.sampled, 0);
    sum.variance += std::exchange(lately_.variance, 0);
    if (had_scopes) unrelated_ += unrelated;
  }

  /// Returns the times of the intervals so far, given what the samples outside scopes stand for.
  [[nodiscard]] OutsideTimes times(double work, double waiting) const {
    constexpr double least_noise = 0.01;  // Linux's longest tick
    const double free = without_scopes_.time.user_seconds();
    const double run = free + with_scopes_.time.user_seconds();
    const double sampled = without_scopes_.sampled + with_scopes_.sampled;
    const double unsampled =
        std::max(std::min(free - without_scopes_.sampled + unrelated_, run - sampled), 0.0);
    // No samples can stand for more time than there was.
    double scale = sampled > run ? ratio_or_zero(run, sampled) : 1;
    const bool is_noise = unsampled < least_noise + 3 * std::sqrt(without_scopes_.variance);
    if (is_noise) scale += ratio_or_zero(unsampled, work + waiting);
    return {scale * work, 0, is_noise ? 0 : unsampled, scale * waiting, run};
  }

 private:
  struct Intervals {
    CpuTime time;
    double sampled = 0;
    double variance = 0;  // of `sampled`
  };

  CpuTime start_ = CpuTime::of_process();
  CpuTime left_out_;
  Intervals lately_;
  Intervals with_scopes_;
  Intervals without_scopes_;
  double unrelated_ = 0;
  bool has_scope_ = false;
};

}  // namespace akin::detail::sampler
