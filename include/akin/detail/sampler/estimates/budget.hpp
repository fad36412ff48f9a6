// How much time counting may take. For kernels that can be counted, the allowances grow with the
// square root of the time that was sampled. All the rest gets a small share of that time.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstdint>

#include <akin/detail/features/estimates/readings.hpp>
#include <akin/detail/sampler/estimates/counting.hpp>
#include <akin/detail/system/stopwatch.hpp>

namespace akin::detail::sampler {

/// One kernel's attempts at one way of counting.
struct Attempts {
  Readings readings;
  unsigned count = 0;
  double waiting_samples = 0;       // since the last one
  double spent = 0;                 // seconds
  std::uint64_t too_few_steps = 0;  // that the last one ran out of
  std::uint64_t enough_steps = 0;   // for the last one that succeeded

  [[nodiscard]] bool are_hopeless() const {
    return count >= 6 && readings.sums[Readings::weight] <= 0;
  }
};

class Budget {
 public:
  /// Above 1 when the user has asked for more samples than usual.
  void set_effort(double effort) { effort_ = effort; }
  void note_sample(double seconds) {
    seconds_ += seconds;
    // More effort is paid for by the second, as a program may have many short kernels in a row.
    constexpr double share_for_effort = 0.015;
    extra_ += share_for_effort * (effort_ - 1) * seconds;
  }

  /// The steps that the next attempt may take, or zero if it has to wait. `error` is that of the
  /// kernel's best estimate so far.
  [[nodiscard]] std::uint64_t steps_for(const Attempts& attempts, double kernel_seconds,
                                        double error) const {
    constexpr unsigned sure_attempts = 3;
    constexpr double steps_per_second = 1e7;
    constexpr double fewest_steps = 60'000;
    constexpr double most_steps = 1'000'000;
    if (is_exhausted()) return 0;
    const double seconds = seconds_in_hand(attempts, kernel_seconds, error);
    // At first, half is kept for the others, in case this kernel can't be counted at all.
    const double usable = attempts.count == 0 ? seconds / 2 : seconds;
    const auto steps =
        static_cast<std::uint64_t>(std::clamp(usable * steps_per_second, fewest_steps, most_steps));
    if (attempts.too_few_steps > 0) return steps >= 2 * attempts.too_few_steps ? steps : 0;
    if (seconds <= 0 && attempts.count >= sure_attempts) return 0;
    // A walk that stops short is wasted, so it is better to overdraw.
    return std::max(steps, 3 * attempts.enough_steps / 2);
  }

  /// Calls `count()`. The first attempt decodes the kernel's code, which isn't held against it.
  template <class Count>
  Counted spend(Attempts& attempts, std::uint64_t steps, Count count) {
    const double start = cpu_seconds(CLOCK_THREAD_CPUTIME_ID);
    const Counted counted = count();
    const double cost = cpu_seconds(CLOCK_THREAD_CPUTIME_ID) - start;
    all_spent_ += cost;
    const bool needs_more = counted.outcome == Counted::Outcome::out_of_steps;
    if (attempts.count++ > 0 || needs_more) {
      spent_ += cost;
      attempts.spent += cost;
    }
    if (counted.outcome == Counted::Outcome::counted) attempts.enough_steps = counted.steps;
    // After some success, it was only an unusually long stretch.
    attempts.too_few_steps =
        needs_more && attempts.enough_steps == 0 && attempts.readings.sums[Readings::weight] <= 0
            ? steps
            : 0;
    return counted;
  }

 private:
  /// Each kernel has attempts that are its due, but those of very many kernels would add up.
  [[nodiscard]] bool is_exhausted() const { return all_spent_ > 0.1 + 0.012 * seconds_ + extra_; }

  [[nodiscard]] double seconds_in_hand(const Attempts& attempts, double kernel_seconds,
                                       double error) const {
    constexpr double at_the_start = 0.03;
    constexpr double for_all_kernels = 0.008;  // these two in the first second
    constexpr double for_one_kernel = 0.1;
    constexpr double well_known = 0.06;
    constexpr double own_share = 0.015;
    const double of_all = at_the_start + for_all_kernels * std::sqrt(seconds_) + extra_ - spent_;
    const double of_its_own = effort_ * for_one_kernel * std::sqrt(kernel_seconds);
    // A few calls may agree by chance.
    const bool is_known = error < well_known && attempts.count >= 5;
    if (is_known || attempts.are_hopeless())
      return std::min(of_its_own / 60 - attempts.spent, of_all);
    // However much the others have spent, a kernel that is still unknown gets a part of its own
    // time.
    return std::max(std::min(of_its_own - attempts.spent, of_all),
                    own_share * std::min(kernel_seconds, 10.0) - attempts.spent);
  }

  double effort_ = 1;
  double seconds_ = 0;
  double extra_ = 0;
  double spent_ = 0;
  double all_spent_ = 0;  // first attempts too
};

}  // namespace akin::detail::sampler
