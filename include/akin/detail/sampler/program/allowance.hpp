// Limits the time that the command takes while a program runs. If the program keeps every CPU busy,
// the command displaces one of its threads, and at a barrier all others wait for that one. So the
// limits are set by the elapsed time, and don't grow with the number of threads.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>

namespace akin::detail::sampler {

class Allowance {
 public:
  /// What happened between two readings of the feed.
  struct Round {
    double seconds = 0;
    double sampled_seconds = 0;
    std::size_t busy_threads = 0;
    // These are the command's own CPU times.
    double on_samples = 0;
    double on_bursts = 0;
  };

  /// `cpus` is the number that the command shares with the program, or zero if other ranks may be
  /// using those that seem idle. `now` is the time of day, in seconds.
  Allowance(std::size_t cpus, bool takes_bursts, double now)
      : cpus_{cpus},
        takes_bursts_{takes_bursts},
        start_{now},
        now_{now},
        for_samples_{takes_bursts ? for_features : for_counts} {}

  void add(const Round& round) {
    constexpr double most_threads = 8;
    now_ += round.seconds;
    const bool has_idle_cpu = round.busy_threads < cpus_;
    charge(for_samples_, round.on_samples, has_idle_cpu);
    charge(for_bursts_, round.on_bursts, has_idle_cpu);
    if (round.seconds <= 0) return;
    const double load = round.sampled_seconds / round.seconds;
    stride_ = static_cast<std::size_t>(std::max(std::round(load / most_threads), 1.0));
  }

  [[nodiscard]] bool has_time_for_samples() const { return for_samples_.spent < limit(); }
  [[nodiscard]] bool has_time_for_bursts() const {
    return takes_bursts_ && for_bursts_.spent < limit();
  }

  /// Returns n, where only each nth sample of a thread is to be used. Even finding a sample's
  /// function would cost too much for all samples of very many threads.
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
  /// Without an idle CPU, the time beyond the first `free_seconds` counts `price` times over.
  struct Account {
    double free_seconds;
    double price;
    double spent;
  };

  // A limit needs many counts of instructions, while a few dozen samples give a kernel's features.
  static constexpr Account for_counts{0.07, 4, 0};
  static constexpr Account for_features{0.02, 10, 0};

  static void charge(Account& account, double seconds, bool has_idle_cpu) {
    const double free =
        has_idle_cpu ? seconds : std::clamp(account.free_seconds - account.spent, 0.0, seconds);
    account.spent += free + account.price * (seconds - free);
  }

  /// It grows in steps, by the time of day, so that the commands of all ranks hold their programs
  /// up together and not in turn.
  [[nodiscard]] double limit() const {
    constexpr double at_the_start = 0.1;
    constexpr double share = 0.01;
    constexpr double step = 0.24;
    return at_the_start + share * (step * std::floor(now_ / step) - start_);
  }

  std::size_t cpus_;
  bool takes_bursts_;
  double start_;
  double now_;
  Account for_samples_;
  Account for_bursts_ = for_counts;
  std::size_t stride_ = 1;
};

}  // namespace akin::detail::sampler
