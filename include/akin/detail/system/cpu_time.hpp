// Reads how much CPU time a process or a thread has spent in user mode.
#pragma once

#include <sys/types.h>

#include <algorithm>
#include <ctime>
#include <utility>

#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/system/stopwatch.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail {

/// Linux knows the whole CPU time exactly, but the part in user mode only from its ticks. Both are
/// kept, so that times can be subtracted before the one is scaled by the other.
struct CpuTime {
  static CpuTime of_process() { return of_clocks(~0U << 3U); }

  /// A thread that has ended has no time.
  static CpuTime of_thread(pid_t thread) {
    constexpr unsigned per_thread = 4;
    return of_clocks(~static_cast<unsigned>(thread) << 3U | per_thread);
  }

  [[nodiscard]] double user_seconds() const {
    constexpr double least_tick = 1e-4;
    const double share = ticked >= least_tick ? ratio_or_zero(ticked_in_user_mode, ticked) : 1;
    return std::max(seconds, 0.0) * std::clamp(share, 0.0, 1.0);
  }

  CpuTime& operator+=(const CpuTime& more) {
    ticked += more.ticked;
    ticked_in_user_mode += more.ticked_in_user_mode;
    seconds += more.seconds;
    return *this;
  }

  friend CpuTime operator-(const CpuTime& a, const CpuTime& b) {
    return {a.ticked - b.ticked, a.ticked_in_user_mode - b.ticked_in_user_mode,
            a.seconds - b.seconds};
  }

  // These are Linux's CPUCLOCK_PROF, CPUCLOCK_VIRT and CPUCLOCK_SCHED.
  double ticked = 0;
  double ticked_in_user_mode = 0;
  double seconds = 0;

 private:
  static CpuTime of_clocks(unsigned first) {
    const auto read = [&](unsigned kind) {
      return cpu_seconds(static_cast<clockid_t>(first | kind));
    };
    return {read(0), read(1), read(2)};
  }
};

/// Lets any thread read the CPU time of the one that made it, for as long as that lives.
class ThreadClock {
 public:
  /// Returns the time since the last call, or since the thread's start.
  CpuTime lap() {
    const CpuTime now = CpuTime::of_thread(thread_);
    return now - std::exchange(last_, now);
  }

 private:
  pid_t thread_ = this_thread_id();
  CpuTime last_;
};

}  // namespace akin::detail
