// Decides how long `measure` warms a body up, and how long it repeats it.
#pragma once

#include <algorithm>
#include <cstddef>

#include <akin/collect/measure.hpp>
#include <akin/detail/collect/measure/first_call_check.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail {

/// Tells whether the calling thread mostly waited while others of its process worked.
class WaitDetector {
 public:
  [[nodiscard]] bool saw_work_elsewhere() const {
    const double own = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - own_start_;
    const double all = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID) - all_start_;
    return own < stopwatch_.seconds() / 4 &&
           all - own > std::max(3 * own, stopwatch_.seconds() / 4);
  }

 private:
  Stopwatch stopwatch_;
  double own_start_ = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
  double all_start_ = cpu_seconds(CLOCK_PROCESS_CPUTIME_ID);
};

inline constexpr double warm_up_seconds = 0.02;

/// Warms the body up, and returns how many calls to put in one scope so that the scope's own cost
/// vanishes beside them.
inline std::size_t warm_up(Body body, FirstCallCheck& first_call_check) {
  constexpr double shortest_scope_seconds = 20e-6;
  constexpr std::size_t most_repeats = std::size_t{1} << 20U;
  std::size_t repeats = 1;
  std::size_t calls = 1;
  const double first_seconds = first_call_check.make_first_call(body);
  const Stopwatch others;
  while (first_seconds + others.seconds() < warm_up_seconds) {
    const Stopwatch round;
    body.repeat(body.callable, repeats);
    calls += repeats;
    if (round.seconds() < shortest_scope_seconds && repeats < most_repeats) repeats *= 2;
  }
  first_call_check.note_warm_up((first_seconds + others.seconds()) / static_cast<double>(calls));
  return repeats;
}

inline constexpr double first_check_seconds = 0.25;
inline constexpr double seconds_between_checks = 0.05;

inline bool measured_enough(const Kernel& kernel, double seconds) {
  constexpr double most_seconds = 4;
  constexpr double samples_wanted = 120;  // half a second of the signal source
  constexpr double error_wanted = 0.03;   // two such measurements have a similarity of 0.99
  const Counts counts = kernel.counts();
  const bool sampled = find_count(counts, work_samples) != nullptr;
  if (!sampled || seconds >= most_seconds) return true;
  return count_or_zero(counts, work_samples) >= samples_wanted &&
         standard_error(kernel, sampled_set()) <= error_wanted;
}

}  // namespace akin::detail
