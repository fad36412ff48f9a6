// The CPU time of a program as Linux counts it, which shows how much of it has no samples.
#pragma once

#include <sys/resource.h>

#include <algorithm>

namespace akin::detail::sampler {

struct ChildUsage {
  static ChildUsage of_children() {
    rusage usage{};
    getrusage(RUSAGE_CHILDREN, &usage);
    const auto seconds = [](timeval time) {
      return static_cast<double>(time.tv_sec) + 1e-6 * static_cast<double>(time.tv_usec);
    };
    return {seconds(usage.ru_utime), seconds(usage.ru_stime)};
  }

  /// Linux divides the time between user and system mode at its ticks, which a yielding thread may
  /// always miss. So time without samples goes to system mode as far as yields can explain it.
  /// `yielding_seconds` is the part of `sampled_seconds` that was spent around `sched_yield`.
  void correct_for_yields(double sampled_seconds, double yielding_seconds) {
    constexpr double most_system_per_user = 30;
    const double moved =
        std::clamp(user - sampled_seconds, 0.0, most_system_per_user * yielding_seconds);
    user -= moved;
    system += moved;
  }

  /// Those ticks are samples too, so the two times never agree exactly.
  [[nodiscard]] bool far_exceed(double sampled_seconds) const {
    return user - sampled_seconds > 0.05 + 0.1 * (user + system);
  }

  double user = 0;
  double system = 0;
};

}  // namespace akin::detail::sampler
