// Limits the CPU time that is spent on counting instructions. For kernels that can be counted, the
// allowance grows with the square root of the sampled time. All other work gets a small fixed share
// of that time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <akin/detail/features/estimates/readings.hpp>
#include <akin/detail/sampler/estimates/work_counter.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// One kernel's attempts at one way of counting, such as by calls or by pairs.
struct Attempts {
  Readings readings;
  unsigned count = 0;
  double waiting_samples = 0;       // the samples since the last attempt
  double spent = 0;                 // in seconds of CPU time
  std::uint64_t too_few_steps = 0;  // the limit that the last attempt ran out of, or zero
  std::uint64_t enough_steps = 0;   // the steps of the last attempt that succeeded

  [[nodiscard]] bool are_hopeless() const {
    return count >= 6 && readings.sums[Readings::weight] <= 0;
  }
};

class Budget {
 public:
  /// `effort` is above 1 if the user has asked for more samples than usual.
  void set_effort(double effort) { effort_ = effort; }
  void note_sample(double seconds) {
    seconds_ += seconds;
    // The allowance for extra effort grows linearly with time, since a program may run many short
    // kernels in a row.
    constexpr double share_for_effort = 0.015;
    extra_ += share_for_effort * (effort_ - 1) * seconds;
  }

  /// Returns the number of steps that the next attempt may take, or zero if it has to wait. `error`
  /// is that of the kernel's best estimate so far. An overdue attempt may exceed the allowance.
  [[nodiscard]] std::uint64_t steps_for(const Attempts& attempts, double kernel_seconds,
                                        double error, bool is_overdue = false) const {
    constexpr unsigned sure_attempts = 3;
    constexpr double steps_per_second = 1e7;
    constexpr double fewest_steps = 60'000;
    constexpr double most_steps = 1'000'000;
    if (is_exhausted()) return 0;
    const double seconds = seconds_available(attempts, kernel_seconds, error);
    // A first attempt leaves half of the time to other kernels, in case this one can't be counted.
    const double usable = attempts.count == 0 ? seconds / 2 : seconds;
    const auto steps =
        static_cast<std::uint64_t>(std::clamp(usable * steps_per_second, fewest_steps, most_steps));
    if (attempts.too_few_steps > 0) return steps >= 2 * attempts.too_few_steps ? steps : 0;
    if (seconds <= 0 && attempts.count >= sure_attempts && !is_overdue) return 0;
    // A walk that stops short is wasted, so it is better to exceed the allowance.
    return std::max(steps, 3 * attempts.enough_steps / 2);
  }

  /// Calls `count()`, and charges its CPU time to the budget. A kernel's first attempt has to
  /// decode its code, and so is charged only to the overall limit, unless it runs out of steps.
  template <class Count>
  WalkResult spend(Attempts& attempts, std::uint64_t steps, Count count) {
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    const WalkResult counted = count();
    const double cost = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
    all_spent_ += cost;
    const bool needs_more = counted.outcome == WalkResult::Outcome::out_of_steps;
    if (attempts.count++ > 0 || needs_more) {
      spent_ += cost;
      attempts.spent += cost;
    }
    if (counted.outcome == WalkResult::Outcome::counted) attempts.enough_steps = counted.steps;
    // After an earlier success, running out of steps only means that this piece of work was
    // unusually long.
    const bool has_succeeded =
        attempts.enough_steps > 0 || attempts.readings.sums[Readings::weight] > 0;
    attempts.too_few_steps = needs_more && !has_succeeded ? steps : 0;
    return counted;
  }

 private:
  /// Whether the overall limit is reached. Each kernel is guaranteed a few attempts, but those of
  /// very many kernels would add up.
  [[nodiscard]] bool is_exhausted() const { return all_spent_ > 0.1 + 0.012 * seconds_ + extra_; }

  [[nodiscard]] double seconds_available(const Attempts& attempts, double kernel_seconds,
                                         double error) const {
    constexpr double at_the_start = 0.03;
    // This allowance and the next are for the first second, and grow with the square root of time.
    constexpr double for_all_kernels = 0.008;
    constexpr double for_one_kernel = 0.1;
    constexpr double well_known = 0.06;
    constexpr double own_share = 0.015;
    const double of_all = at_the_start + for_all_kernels * std::sqrt(seconds_) + extra_ - spent_;
    const double of_its_own = effort_ * for_one_kernel * std::sqrt(kernel_seconds);
    // A small error counts only after several attempts, since a few calls may agree by chance.
    const bool is_known = error < well_known && attempts.count >= 5;
    if (is_known || attempts.are_hopeless())
      return std::min(of_its_own / 60 - attempts.spent, of_all);
    // However much other kernels have spent, a kernel without a good estimate gets a share of its
    // own time.
    return std::max(std::min(of_its_own - attempts.spent, of_all),
                    own_share * std::min(kernel_seconds, 10.0) - attempts.spent);
  }

  double effort_ = 1;
  double seconds_ = 0;
  double extra_ = 0;
  double spent_ = 0;
  double all_spent_ = 0;  // including first attempts
};

}  // namespace akin::detail::sampler
