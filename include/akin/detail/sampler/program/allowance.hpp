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
      : cpus_{cpus}, takes_bursts_{takes_bursts}, start_{now}, now_{now} {}

  void add(const Round& round) {
    constexpr double most_threads = 8;
    now_ += round.seconds;
    // Without an idle CPU, time counts several times over. Bursts get the most of it, since a limit
    // needs many of them, while a few dozen samples give a kernel's features.
    const bool has_idle_cpu = round.busy_threads < cpus_;
    constexpr double price = 3;
    const double price_of_samples = takes_bursts_ ? 8 : price;
    on_samples_ += round.on_samples * (has_idle_cpu ? 1 : price_of_samples);
    on_bursts_ += round.on_bursts * (has_idle_cpu ? 1 : price);
    if (round.seconds <= 0) return;
    const double load = round.sampled_seconds / round.seconds;
    stride_ = static_cast<std::size_t>(std::max(std::round(load / most_threads), 1.0));
  }

  [[nodiscard]] bool has_time_for_samples() const { return on_samples_ < limit(); }
  [[nodiscard]] bool has_time_for_bursts() const { return takes_bursts_ && on_bursts_ < limit(); }

  /// Returns n, where only each nth sample of a thread is to be used. Even finding a sample's
  /// function would cost too much for all samples of very many threads.
  [[nodiscard]] std::size_t stride() const { return stride_; }

 private:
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
  double on_samples_ = 0;
  double on_bursts_ = 0;
  std::size_t stride_ = 1;
};

}  // namespace akin::detail::sampler
