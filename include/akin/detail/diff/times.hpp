// The verdict on one kernel's time.
#pragma once

#include <algorithm>
#include <cmath>
#include <optional>
#include <utility>
#include <vector>

#include <akin/detail/diff/conditions.hpp>
#include <akin/detail/diff/judge.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/profile/run_facts.hpp>
#include <akin/detail/profile/time_share.hpp>

namespace akin::detail {

inline double time_distance(const Point& a, const Point& b) {
  return std::abs(a[0].value - b[0].value);
}

/// Times are judged by their logarithm, as points with one coordinate. No median without a time.
inline Scatter time_scatter(const Repetitions& runs, bool per_call) {
  const auto point = [&](double seconds, double calls) {
    return Point{{std::log(per_call ? ratio_or_zero(seconds, calls) : seconds), true}};
  };
  std::vector<Estimate> estimates;
  for (const Kernel* run : runs) {
    const double seconds = working_seconds(*run);
    if (seconds <= 0) continue;
    Estimate& one = estimates.emplace_back(Estimate{point(seconds, run->calls), {}});
    for (const Batch& batch : run->batches) {
      const double rest = seconds * (1 - ratio_or_zero(batch.seconds, run->seconds));
      if (!per_call || batch.calls <= 0 || batch.calls >= run->calls || rest <= 0) continue;
      one.replicates.push_back(point(rest, run->calls - batch.calls));
    }
  }
  if (estimates.empty()) return {};
  return scatter_of(estimates, time_distance);
}

inline std::optional<double> calls_ratio(const Repetitions& baseline, const Repetitions& current) {
  const auto usual_calls = [](const Repetitions& runs) {
    std::vector<double> calls;
    for (const Kernel* run : runs) calls.push_back(run->calls);
    return quantile(calls, 0) > 0 ? median(calls) : 0;
  };
  const double ratio = ratio_or_zero(usual_calls(current), usual_calls(baseline));
  return ratio > 0 ? std::optional{ratio} : std::nullopt;
}

/// The kernel's times without the calls that were still open when it was recorded.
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

/// How many samples at the usual rate one sample may stand for, as the sampler slows down in a long
/// run. The profile has only the weighted sums.
inline double most_sample_weight(const Profile& profile) {
  constexpr double seconds_per_step = 2.5;
  constexpr double slowest = 6;
  double longest = 0;  // CPU time of one rank
  for (const Run& run : profile.runs()) {
    double seconds = 0;
    for (const Kernel& kernel : run.kernels) seconds += SampleSplit{kernel}.cpu_seconds;
    const double ranks = parse_number<double>(entry_in(run, ranks_key)).value_or(1);
    longest = std::max(longest, ranks > 1 ? seconds / ranks : seconds);
  }
  return std::clamp(longest / seconds_per_step, 1.0, slowest);
}

/// One kernel on one side of a diff, in the runs in which a call of it finished.
class KernelTimes {
 public:
  KernelTimes(const Repetitions& runs, double sample_weight) : sample_weight_{sample_weight} {
    for (const Kernel* run : runs) {
      Kernel finished = finished_part(*run);
      if (run->calls > 0 && finished.calls < 1e-6) continue;
      runs_.push_back({std::move(finished), SampleSplit{*run}});
    }
  }

  [[nodiscard]] Scatter by_clock(bool per_call) const {
    Repetitions finished;
    for (const Timed& run : runs_) finished.push_back(&run.finished);
    return time_scatter(finished, per_call);
  }

  /// Time without samples may be MPI's too, since it waits in system calls as well.
  [[nodiscard]] bool may_wait_in_mpi(double least_share) const {
    return std::any_of(runs_.begin(), runs_.end(), [&](const Timed& run) {
      const SampleSplit& split = run.split;
      const double unsampled = std::max(split.seconds - split.cpu_seconds, 0.0);
      return split.mpi > 0 && own_gpu_seconds(run.finished.counts()) <= 0 &&
             split.seconds_of(split.mpi) + unsampled > least_share * split.seconds;
    });
  }

  struct Work {
    Scatter scatter;         // of the CPU time per call
    double samples = 0;      // in all runs
    double error = 0;        // of sampling, relative
    double uncertainty = 0;  // from not knowing which samples were of unfinished calls
    double mpi_seconds = 0;  // per call, in user mode
    bool is_complete = true;
  };

  /// By the samples outside MPI and other waiting. No samples count as one.
  [[nodiscard]] Work by_samples() const {
    constexpr double usual_period = 0.003;
    Work work;
    std::vector<Estimate> estimates;
    for (const auto& [finished, split] : runs_) {
      const double samples = split.work + split.unreadable;
      const double all =
          samples > 0 && split.cpu_seconds > 0 ? split.seconds_of(samples) : usual_period;
      const double open = count_or_zero(finished.counts(), unfinished_seconds);
      const double threads = std::max(ratio_or_zero(split.cpu_seconds, split.seconds), 1.0);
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
    work.scatter = scatter_of(estimates, time_distance);
    work.error = std::sqrt(sample_weight_ / std::max(work.samples, 1.0));
    work.mpi_seconds /= static_cast<double>(estimates.size());
    return work;
  }

 private:
  struct Timed {
    Kernel finished;
    SampleSplit split;  // of all calls
  };

  double sample_weight_;
  std::vector<Timed> runs_;
};

class TimeJudge {
 public:
  TimeJudge(const Profile& baseline, const Profile& current, const DiffOptions& options)
      : options_{options},
        baseline_weight_{most_sample_weight(baseline)},
        current_weight_{most_sample_weight(current)},
        has_partial_run_{partial_runs_in(baseline) + partial_runs_in(current) > 0} {}

  /// The result has its `calls_ratio` already.
  void judge(const Repetitions& baseline, const Repetitions& current, KernelDiff& result) const {
    const bool per_call = result.calls_ratio.has_value();
    if (!per_call && has_partial_run_) return;
    const KernelTimes before{baseline, baseline_weight_};
    const KernelTimes now{current, current_weight_};
    const Scatter clock_before = before.by_clock(per_call);
    const Scatter clock_now = now.by_clock(per_call);
    if (clock_before.runs == 0 || clock_now.runs == 0) return;
    give_verdict(clock_before, clock_now, 0, result);
    if (!per_call || !(before.may_wait_in_mpi(least_ / 2) || now.may_wait_in_mpi(least_ / 2)))
      return;
    const double growth =
        std::exp(clock_now.median[0].value) - std::exp(clock_before.median[0].value);
    judge_outside_mpi(before.by_samples(), now.by_samples(), growth, result);
  }

 private:
  void give_verdict(const Scatter& before, const Scatter& now, double least_limit,
                    KernelDiff& result) const {
    const double change = now.median[0].value - before.median[0].value;
    result.time_ratio = std::exp(change);
    // A machine's pace drifts between runs, which no run's batches show.
    const double drift = before.runs == 1 ? options_.spreads * assumed_spread(least_) : 0;
    const double limit = limit_of(chance_distance(before, now), least_, options_.spreads);
    result.time = verdict_on(std::abs(change), least_, std::max({limit, drift, least_limit}),
                             change > 0 ? Verdict::slower : Verdict::faster);
  }

  /// Replaces the verdict of the clock, by which a call takes `growth` seconds more.
  void judge_outside_mpi(const KernelTimes::Work& before, const KernelTimes::Work& now,
                         double growth, KernelDiff& result) const {
    // The error of counting is known rather than estimated from a few runs, so it needs less room.
    constexpr double part_of_spreads = 0.7;
    constexpr double most_mpi_seconds_per_sampled_one = 20;
    const bool has_enough_samples = before.scatter.runs > 0 && now.scatter.runs > 0 &&
                                    std::max(before.samples, now.samples) >= least_work_samples;
    const bool is_unexplained =
        result.time == Verdict::slower &&
        growth > most_mpi_seconds_per_sampled_one * (now.mpi_seconds - before.mpi_seconds);
    KernelDiff by_work = result;
    by_work.time = Verdict::unsure;
    by_work.time_ratio.reset();
    by_work.leaves_out_mpi = true;
    if (has_enough_samples && before.is_complete && now.is_complete) {
      const double chance =
          part_of_spreads * options_.spreads * std::hypot(before.error, now.error);
      give_verdict(before.scatter, now.scatter, chance + before.uncertainty + now.uncertainty,
                   by_work);
    }
    if (is_unexplained && by_work.time != Verdict::slower) {
      result.time = Verdict::unsure;  // it may sleep in MPI, or make system calls of its own
    } else {
      result = std::move(by_work);
    }
  }

  const DiffOptions& options_;
  double least_ = std::log1p(options_.least_time_change);
  double baseline_weight_;
  double current_weight_;
  bool has_partial_run_;
};

}  // namespace akin::detail
