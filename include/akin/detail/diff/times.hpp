// Judges whether a kernel has become slower or faster since the baseline.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <akin/detail/diff/character.hpp>
#include <akin/detail/diff/conditions.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/features/sample_weight.hpp>
#include <akin/detail/profile/kernel_kind.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/profile/time_share.hpp>

namespace akin::detail {

inline double time_distance(const Point& a, const Point& b) {
  return std::abs(a[0].value - b[0].value);
}

/// Summarises a kernel's times. Each is taken as a point with one coordinate, its logarithm, so
/// that a distance is a ratio of times. If no run has a time, the result has no runs and no median.
inline RunSpread time_spread(const Repetitions& runs, bool per_call) {
  const auto point = [&](double seconds, double calls) {
    return Point{{std::log(per_call ? ratio_or_zero(seconds, calls) : seconds), true}};
  };
  std::vector<JackknifePoint> estimates;
  for (const Kernel* run : runs) {
    const double seconds = working_seconds(*run);
    if (seconds <= 0) continue;
    JackknifePoint& one = estimates.emplace_back(JackknifePoint{point(seconds, run->calls), {}});
    // Each replicate is the time per call without one batch.
    for (const Batch& batch : run->batches) {
      const double rest = seconds * (1 - ratio_or_zero(batch.seconds, run->seconds));
      if (!per_call || batch.calls <= 0 || batch.calls >= run->calls || rest <= 0) continue;
      one.replicates.push_back(point(rest, run->calls - batch.calls));
    }
  }
  if (estimates.empty()) return {};
  return spread_of_runs(estimates, time_distance);
}

/// Returns the median working time over the runs that have one, or nothing if none has.
inline std::optional<double> median_seconds(const Repetitions& runs) {
  std::vector<double> seconds;
  for (const Kernel* run : runs) {
    if (has_working_time(*run)) seconds.push_back(working_seconds(*run));
  }
  return seconds.empty() ? std::nullopt : std::optional{median(seconds)};
}

/// Returns the median number of calls, unless some run doesn't know its calls.
inline std::optional<double> median_calls(const Repetitions& runs) {
  std::vector<double> calls;
  for (const Kernel* run : runs) calls.push_back(run->calls);
  return quantile(calls, 0) > 0 ? std::optional{median(calls)} : std::nullopt;
}

/// Returns the current median number of calls over the baseline's, if both are known.
inline std::optional<double> calls_ratio(const Repetitions& baseline, const Repetitions& current) {
  const double ratio =
      ratio_or_zero(median_calls(current).value_or(0), median_calls(baseline).value_or(0));
  return ratio > 0 ? std::optional{ratio} : std::nullopt;
}

/// Returns the kernel without the calls that were still open when it was recorded. Its GPU times
/// are reduced in proportion to the calls.
inline Kernel finished_part(Kernel kernel) {
  const double all_calls = kernel.calls;
  for (Batch& batch : kernel.batches) {
    const double calls = count_or_zero(batch.counts, unfinished_calls);
    const double seconds = count_or_zero(batch.counts, unfinished_seconds);
    batch.calls -= calls;
    batch.seconds -= seconds;
    kernel.calls -= calls;
    kernel.seconds -= seconds;
  }
  if (kernel.calls >= all_calls) return kernel;
  for (Batch& batch : kernel.batches) {
    for (auto& [name, value] : batch.counts) {
      if (name == gpu_seconds || name == gpu_copy_seconds) value *= kernel.calls / all_calls;
    }
  }
  return kernel;
}

/// The times of one kernel on one side of a diff, from the runs in which at least one of its calls
/// finished.
class KernelTimes {
 public:
  KernelTimes(const Repetitions& runs, double sample_weight) : sample_weight_{sample_weight} {
    for (const Kernel* run : runs) {
      Kernel finished = finished_part(*run);
      if (run->calls > 0 && finished.calls < 1e-6) continue;
      runs_.push_back({std::move(finished), SampleSplit{*run}});
    }
  }

  /// Summarises the times that the clock measured.
  [[nodiscard]] RunSpread by_clock(bool per_call) const {
    Repetitions finished;
    for (const Timed& run : runs_) finished.push_back(&run.finished);
    return time_spread(finished, per_call);
  }

  /// Returns the relative error of the time of a function or loop, which is a count of samples.
  /// For a kernel that a clock timed, this is zero.
  [[nodiscard]] double counting_error() const {
    double samples = 0;
    for (const Timed& run : runs_) {
      if (is_unmodified(run.finished)) samples += run.split.all();
    }
    return std::sqrt(ratio_or_zero(sample_weight_, samples));
  }

  /// Returns whether the kernel may spend over `least_share` of its time in MPI, in any run. If it
  /// has samples in MPI, its time without samples counts too, since MPI also waits in system calls.
  [[nodiscard]] bool may_wait_in_mpi(double least_share) const {
    return std::any_of(runs_.begin(), runs_.end(), [&](const Timed& run) {
      const SampleSplit& split = run.split;
      const double unsampled = std::max(split.seconds - split.cpu_seconds, 0.0);
      return split.mpi > 0 && own_gpu_seconds(run.finished.counts()) <= 0 &&
             split.seconds_of(split.mpi) + unsampled > least_share * split.seconds;
    });
  }

  /// The CPU time of the kernel's own work, as the samples show it.
  struct Work {
    RunSpread run_spread;  // Summarises the CPU time per call.
    double samples = 0;    // The number of samples in all runs.
    double error = 0;      // The relative sampling error.
    // The logarithm of the ratio by which the time may be too high, since it isn't known which
    // samples belong to unfinished calls.
    double uncertainty = 0;
    double mpi_seconds = 0;   // The time per call in MPI, in user mode.
    bool is_complete = true;  // False if the sampler missed a part of the kernel.
  };

  /// Measures the work by the samples outside MPI and other waiting. A run without such samples
  /// counts as having one, so that its time has a logarithm.
  [[nodiscard]] Work by_samples() const {
    constexpr double usual_period = 0.003;
    Work work;
    std::vector<JackknifePoint> estimates;
    for (const auto& [finished, split] : runs_) {
      const double samples = split.work + split.unreadable;
      const double all =
          samples > 0 && split.cpu_seconds > 0 ? split.seconds_of(samples) : usual_period;
      const double open = count_or_zero(finished.counts(), unfinished_seconds);
      const double threads = std::max(ratio_or_zero(split.cpu_seconds, split.seconds), 1.0);
      // The CPU time of the finished calls lies between `least` and `most`.
      const double most = open > 0 ? std::min(all, threads * finished.seconds) : all;
      if (most <= 0 || finished.calls <= 0) continue;
      const double least = std::max(all - threads * open, most / 1000);
      estimates.push_back({Point{{std::log(most / finished.calls), true}}, {}});
      work.samples += samples;
      work.uncertainty = std::max(work.uncertainty, std::log(most / least));
      work.mpi_seconds += split.seconds_of(split.mpi) / finished.calls;
      work.is_complete = work.is_complete && !split.is_refused && !split.is_interleaved;
    }
    if (estimates.empty()) return work;
    work.run_spread = spread_of_runs(estimates, time_distance);
    work.error = std::sqrt(sample_weight_ / std::max(work.samples, 1.0));
    work.mpi_seconds /= static_cast<double>(estimates.size());
    return work;
  }

 private:
  struct Timed {
    Kernel finished;
    SampleSplit split;  // It covers all calls, finished or not.
  };

  double sample_weight_;
  std::vector<Timed> runs_;
};

/// Judges a kernel's time by the clock or, if the kernel waits in MPI, by its samples outside MPI.
class TimeJudge {
 public:
  TimeJudge(const Profile& baseline, const Profile& current, const DiffOptions& options)
      : options_{options},
        baseline_weight_{most_sample_weight(baseline)},
        current_weight_{most_sample_weight(current)},
        has_partial_run_{partial_runs_in(baseline) + partial_runs_in(current) > 0} {}

  /// Fills in the verdict on one kernel's time. `result.calls_ratio` must be set already.
  void judge(const Repetitions& baseline, const Repetitions& current, KernelDiff& result) const {
    const bool per_call = result.calls_ratio.has_value();
    if (!per_call && has_partial_run_) return;
    const KernelTimes before{baseline, baseline_weight_};
    const KernelTimes now{current, current_weight_};
    const RunSpread clock_before = before.by_clock(per_call);
    const RunSpread clock_now = now.by_clock(per_call);
    if (clock_before.runs == 0 || clock_now.runs == 0) return;
    give_verdict(clock_before, clock_now,
                 limit_of_chance(before.counting_error(), now.counting_error()), result);
    if (!per_call) return;
    if (!before.may_wait_in_mpi(least_ / 2) && !now.may_wait_in_mpi(least_ / 2)) return;
    const double growth =
        std::exp(clock_now.median[0].value) - std::exp(clock_before.median[0].value);
    judge_outside_mpi(before.by_samples(), now.by_samples(), growth, result);
  }

 private:
  /// Returns the change of time that the two sides' sampling errors may explain. Those errors are
  /// known, and not estimated from a few runs, so they need a smaller safety factor.
  [[nodiscard]] double limit_of_chance(double error_before, double error_now) const {
    constexpr double part_of_spreads = 0.7;
    return part_of_spreads * options_.spreads * std::hypot(error_before, error_now);
  }

  /// Sets the ratio and the verdict. To be sure, a change must also exceed `least_limit`.
  void give_verdict(const RunSpread& before, const RunSpread& now, double least_limit,
                    KernelDiff& result) const {
    const double change = now.median[0].value - before.median[0].value;
    result.time_ratio = std::exp(change);
    // A machine's speed drifts between runs, and the batches of a single run can't show that.
    const double drift = before.runs == 1 ? options_.spreads * assumed_spread(least_) : 0;
    const double limit = limit_of(noise_distance(before, now), least_, options_.spreads);
    result.time = verdict_on(std::abs(change), least_, std::max({limit, drift, least_limit}),
                             change > 0 ? Verdict::slower : Verdict::faster);
  }

  /// Replaces the clock's verdict by that of the samples outside MPI. By the clock, a call takes
  /// `growth` seconds more than before. If that is a slowdown that neither the work nor the time in
  /// MPI explains, the clock's ratio is kept, with the verdict `unsure`.
  void judge_outside_mpi(const KernelTimes::Work& before, const KernelTimes::Work& now,
                         double growth, KernelDiff& result) const {
    constexpr double most_mpi_seconds_per_sampled_one = 20;
    const bool has_enough_samples = before.run_spread.runs > 0 && now.run_spread.runs > 0 &&
                                    std::max(before.samples, now.samples) >= least_work_samples;
    const bool is_unexplained =
        result.time == Verdict::slower &&
        growth > most_mpi_seconds_per_sampled_one * (now.mpi_seconds - before.mpi_seconds);
    KernelDiff by_work = result;
    by_work.time = Verdict::unsure;
    by_work.time_ratio.reset();
    by_work.leaves_out_mpi = true;
    if (has_enough_samples && before.is_complete && now.is_complete) {
      const double chance = limit_of_chance(before.error, now.error);
      give_verdict(before.run_spread, now.run_spread, chance + before.uncertainty + now.uncertainty,
                   by_work);
    }
    if (is_unexplained && by_work.time != Verdict::slower) {
      // The kernel may sleep in MPI, or make system calls of its own.
      result.time = Verdict::unsure;
    } else {
      result = std::move(by_work);
    }
  }

  const DiffOptions& options_;
  // The least change worth reporting, as a logarithm.
  double least_ = std::log1p(options_.least_time_change);
  double baseline_weight_;
  double current_weight_;
  bool has_partial_run_;
};

}  // namespace akin::detail
