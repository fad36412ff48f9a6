// Compares the program's CPU time with what its samples account for.
//
// Time without samples may be a kernel's, as when a scope starts threads that end before they are
// found. So the run is divided into intervals, and such time counts as outside only if no scope was
// open in its interval, or if its thread is known to work for no kernel.
#pragma once

#include <algorithm>
#include <cmath>
#include <utility>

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

  /// Subtracts time that akin's own thread has taken.
  void leave_out(const CpuTime& time) { left_out_ += time; }

  /// `unrelated` is the interval's time of threads that are not sampled as they help no kernel.
  void end_interval(bool is_scope_open, double unrelated) {
    const bool had_scopes = std::exchange(has_scope_, is_scope_open) || is_scope_open;
    const CpuTime now = CpuTime::of_process();
    CpuTime time = now - std::exchange(start_, now) - std::exchange(left_out_, {});
    // The threads without samples count as one, since they may be a team that has yet to be found.
    const double elapsed = std::exchange(stopwatch_, {}).seconds();
    constexpr double sampling_noise = 1.1;
    if (!had_scopes)
      time.seconds = std::min(time.seconds, sampling_noise * lately_.sampled + elapsed);
    Intervals& sum = had_scopes ? with_scopes_ : without_scopes_;
    sum.time += time;
    sum.sampled += std::exchange(lately_.sampled, 0);
    sum.variance += std::exchange(lately_.variance, 0);
    if (had_scopes) unrelated_ += unrelated;
  }

  /// Returns the time outside scopes that has no samples, or zero if chance can explain it.
  [[nodiscard]] double unsampled_seconds() const {
    constexpr double longest_tick = 0.01;
    const double outside = without_scopes_.time.user_seconds() - without_scopes_.sampled;
    const double unsampled = std::min(outside + unrelated_, user_seconds() - sampled_seconds());
    return unsampled > longest_tick + 3 * std::sqrt(without_scopes_.variance) ? unsampled : 0;
  }

  /// Returns the factor that keeps the samples from standing for more time than there was.
  [[nodiscard]] double scale_of_samples() const {
    return std::min(ratio_or_zero(user_seconds(), sampled_seconds()), 1.0);
  }

 private:
  struct Intervals {
    CpuTime time;
    double sampled = 0;
    double variance = 0;  // of `sampled`
  };

  [[nodiscard]] double user_seconds() const {
    return without_scopes_.time.user_seconds() + with_scopes_.time.user_seconds();
  }
  [[nodiscard]] double sampled_seconds() const {
    return without_scopes_.sampled + with_scopes_.sampled;
  }

  CpuTime start_ = CpuTime::of_process();
  Stopwatch stopwatch_;
  CpuTime left_out_;
  Intervals lately_;
  Intervals with_scopes_;
  Intervals without_scopes_;
  double unrelated_ = 0;
  bool has_scope_ = false;
};

}  // namespace akin::detail::sampler
