// Judges whether a kernel's character, which is its features, has changed since the baseline. The
// rule that turns a change into a verdict also serves for times.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <akin/analysis/diff.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/detail/compare/contributions.hpp>
#include <akin/detail/compare/population.hpp>
#include <akin/detail/diff/run_spread.hpp>
#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/profile/repetitions.hpp>

namespace akin::detail {

/// Returns the spread to assume if the baseline shows none. It is about that of a noisy kernel.
inline double assumed_spread(double least_change) { return least_change / 2; }

/// Returns the size that a change must exceed to be sure: `spreads` times the spread, but no less
/// than `least`.
inline double limit_of(std::optional<double> spread, double least, double spreads) {
  return std::max(least, spreads * spread.value_or(assumed_spread(least)));
}

/// A change up to `least` is none, and one up to `limit` may be noise.
inline Verdict verdict_on(double change, double least, double limit, Verdict if_clear) {
  if (change <= least) return Verdict::same;
  if (change <= limit) return Verdict::unsure;
  return if_clear;
}

/// Judges one kernel after another, and collects the warnings that concern them all.
class CharacterJudge {
 public:
  CharacterJudge(const Population& population, const DiffOptions& options)
      : population_{population}, axes_{population.axes()}, options_{options} {}

  /// Fills in the verdict on one kernel's character. Each side is a list of that kernel's runs.
  void judge(const ComparedKernels& baseline, const ComparedKernels& current, KernelDiff& result) {
    const RunSpread before = run_spread(baseline);
    const RunSpread now = run_spread(current);
    const auto spread = noise_distance(before, now);
    result.distance = population_.distance(before.median, now.median);
    result.distance_limit = limit_of(spread, options_.least_distance, options_.spreads);
    result.character = verdict_on(*result.distance, options_.least_distance, *result.distance_limit,
                                  Verdict::changed);
    if (result.character != Verdict::same) {
      result.moved = moved(before.median, now.median, shown(baseline), shown(current));
    }
    if (result.character == Verdict::unsure) {
      result.doubt = spread ? "it moved, but within its own spread"
                            : "it moved, but the baseline shows no spread";
    }
    if (result.character == Verdict::changed && counts_new_waiting(baseline, current)) {
      result.character = Verdict::unsure;
      result.doubt = "it moved, but its counters also count its waiting in MPI, which changed";
      return;
    }
    lacks_spread_ = lacks_spread_ || !spread;
    if (result.character == Verdict::unsure && is_hidden_by_one_run(before, now, result))
      ++hidden_by_one_run_;
  }

  [[nodiscard]] std::vector<Warning> warnings() const {
    std::vector<Warning> all;
    if (lacks_spread_) {
      all.push_back({"no_spread",
                     "the baseline shows no spread for some kernels, so only large changes are "
                     "sure; give it three or more runs"});
    }
    if (hidden_by_one_run_ > 0) {
      all.push_back(
          {"odd_baseline_run", fmt::format("one baseline run lies far from the others, and without "
                                           "it {} more would have changed; make the baseline anew",
                                           hidden_by_one_run_)});
    }
    return all;
  }

  /// Returns the runs in which the kernel has the features. If there are none, it returns the
  /// pooled runs as one, since their samples together may be enough.
  [[nodiscard]] ComparedKernels usable(const Repetitions& runs,
                                       const ComparedKernel& pooled) const {
    ComparedKernels members;
    for (const Kernel* run : runs) {
      KernelCounts counts{*run};
      if (first_missing_axis(counts, axes_) == nullptr)
        members.push_back({run, std::move(counts), false});
    }
    return members.empty() ? ComparedKernels{pooled} : members;
  }

 private:
  /// Returns whether hardware counters are compared, and the kernel's share of time in MPI has
  /// changed. Unlike the sampler, a CPU's counters can't leave out the polling of the MPI library.
  [[nodiscard]] bool counts_new_waiting(const ComparedKernels& baseline,
                                        const ComparedKernels& current) const {
    constexpr double least_change = 0.05;
    const auto is_counted = [](const Axis& axis) {
      const SetTraits traits = traits_of(*axis.set);
      return traits.device == Device::cpu && !traits.is_from_samples;
    };
    const auto mpi_share = [](const ComparedKernels& runs) {
      std::vector<double> shares;
      for (const ComparedKernel& run : runs) {
        const SampleSplit split{*run.kernel};
        shares.push_back(split.share_of(split.mpi));
      }
      return median(shares);
    };
    return std::any_of(axes_.begin(), axes_.end(), is_counted) &&
           std::abs(mpi_share(current) - mpi_share(baseline)) > least_change;
  }

  /// Returns whether one outlier in the baseline hides a change: without that run, the limit would
  /// be less than half as large, and the distance would exceed it.
  [[nodiscard]] bool is_hidden_by_one_run(RunSpread before, const RunSpread& now,
                                          const KernelDiff& result) const {
    if (!before.without_furthest) return false;
    before.between_runs = before.without_furthest;
    const double limit =
        limit_of(noise_distance(before, now), options_.least_distance, options_.spreads);
    return limit < std::min(result.distance_limit.value_or(0) / 2, result.distance.value_or(0));
  }

  [[nodiscard]] RunSpread run_spread(const ComparedKernels& runs) const {
    const auto place = [&](CountsView counts) { return population_.place(counts); };
    std::vector<JackknifePoint> estimates;
    for (const ComparedKernel& run : runs) estimates.push_back(jackknife(run, axes_, place));
    RunSpread result = spread_of_runs(
        estimates, [&](const Point& a, const Point& b) { return population_.distance(a, b); });
    if (result.within_runs)
      result.within_runs = std::max(*result.within_runs, sampling_error(runs));
    return result;
  }

  /// Returns the least error that a run has, given its number of samples. The batches can
  /// understate the error: a few samples can all miss a rare instruction, and then agree with each
  /// other.
  [[nodiscard]] double sampling_error(const ComparedKernels& runs) const {
    const auto has_error = [](const Axis& axis) {
      return traits_of(*axis.set).error_of_one_sample > 0;
    };
    const auto axis = std::find_if(axes_.begin(), axes_.end(), has_error);
    if (options_.scale != Scale::fixed || axis == axes_.end()) return 0;
    double samples = 0;
    for (const ComparedKernel& run : runs) samples += evidence_for(run.counts, *axis->set);
    return traits_of(*axis->set).error_of_one_sample *
           std::sqrt(ratio_or_zero(static_cast<double>(runs.size()), samples));
  }

  /// Returns the median of the features as reports show them, without scales or weights.
  [[nodiscard]] Point shown(const ComparedKernels& runs) const {
    std::vector<Point> points;
    for (const ComparedKernel& run : runs) points.push_back(unscaled_point(run.counts, axes_));
    return median_point(points);
  }

  /// Returns the features that make most of the distance between the two medians.
  [[nodiscard]] std::vector<Contribution> moved(const Point& before, const Point& now,
                                                const Point& shown_before,
                                                const Point& shown_now) const {
    const double total = square(distance_between(axes_, before, now));
    std::vector<Contribution> parts;
    for_each_shared_axis(axes_, before, now, [&](std::size_t i, double weight) {
      const double share = ratio_or_zero(weight * square(before[i].value - now[i].value), total);
      parts.push_back({axes_[i].feature.name, shown_before[i].value, shown_now[i].value, share,
                       label_of(axes_[i].feature)});
    });
    sort_by_share(parts);
    return main_contributions(parts);
  }

  const Population& population_;
  const Axes& axes_;
  const DiffOptions& options_;
  bool lacks_spread_ = false;
  std::size_t hidden_by_one_run_ = 0;
};

}  // namespace akin::detail
