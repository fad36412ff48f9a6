// Implements `match`: finds each kernel's nearest neighbours, and which of them are tied.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/match.hpp>
#include <akin/analysis/options.hpp>

#include <akin/detail/compare/jackknife.hpp>
#include <akin/detail/compare/parallel.hpp>
#include <akin/detail/compare/population.hpp>
#include <akin/detail/match/points_by_run.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

/// Matches one kernel of a population at a time. Several threads may call `match` at once.
class Matcher {
 public:
  Matcher(const Population& population, const PointsByRun& by_run, const MatchOptions& options)
      : population_{population},
        members_{population.members()},
        by_run_{by_run},
        options_{options} {
    const auto place = [&](CountsView counts) { return population.place(counts); };
    for (const ComparedKernel& member : members_) {
      const JackknifePoint& kernel =
          estimates_.emplace_back(jackknife(member, population.axes(), place));
      variances_.push_back(variance_from(kernel, kernel.point));
    }
  }

  [[nodiscard]] Match match(std::size_t kernel) const {
    // Without a limit, many equal kernels would take quadratic memory.
    constexpr std::size_t most_tied = 1000;
    std::vector<Candidate> candidates = candidates_for(kernel);
    const Candidate best = *std::min_element(candidates.begin(), candidates.end());
    const std::size_t runs = count_wins(kernel, best.index, candidates);
    // Move the tied candidates to the front, so that only they and the top few need sorting.
    std::size_t tied = 0;
    for (Candidate& candidate : candidates) {
      candidate.tied = is_tied(kernel, best, candidate);
      if (candidate.tied) std::swap(candidate, candidates[tied++]);
    }
    const std::size_t top = std::min(options_.top, candidates.size());
    const auto at = [&](std::size_t i) {
      return candidates.begin() + static_cast<std::ptrdiff_t>(i);
    };
    const std::size_t sorted = std::min(tied + top, candidates.size());
    std::partial_sort(at(tied), at(sorted), candidates.end());
    std::sort(at(0), at(sorted));

    Match result{members_[kernel].kernel->name, {}, {}, is_close(kernel, best), runs};
    for (std::size_t i = 0; i < sorted; ++i) {
      const Candidate& one = candidates[i];
      const std::string& name = members_[one.index].kernel->name;
      if (i < top)
        result.nearest.push_back({name, similarity_at(one.distance), one.distance, one.wins});
      if (i > 0 && one.tied && result.tied.size() < most_tied) result.tied.push_back(name);
    }
    return result;
  }

 private:
  struct Candidate {
    double distance;
    std::size_t index;
    std::size_t wins = 0;
    bool tied = false;

    bool operator<(const Candidate& other) const {
      return distance != other.distance ? distance < other.distance : index < other.index;
    }
  };

  /// Returns the reference kernels or, if there are none, all other kernels.
  [[nodiscard]] std::vector<Candidate> candidates_for(std::size_t kernel) const {
    std::vector<Candidate> candidates;
    const std::size_t first = members_.back().is_reference ? population_.first_reference() : 0;
    for (std::size_t i = first; i < members_.size(); ++i) {
      if (i != kernel) candidates.push_back({population_.distance(kernel, i), i});
    }
    return candidates;
  }

  /// Matches the kernel separately in each run, and counts how often each candidate is the nearest.
  /// Returns the number of runs, or zero if the runs are not repeated.
  std::size_t count_wins(std::size_t kernel, std::size_t best,
                         std::vector<Candidate>& candidates) const {
    const std::size_t runs = std::max(by_run_.runs_of(kernel), by_run_.runs_of(best));
    if (runs < 2) return 0;
    for (std::size_t run = 0; run < runs; ++run) {
      std::pair<double, std::size_t> winner;
      for (std::size_t i = 0; i < candidates.size(); ++i) {
        const double distance = population_.distance(by_run_.point(kernel, run),
                                                     by_run_.point(candidates[i].index, run));
        if (i == 0 || distance < winner.first) winner = {distance, i};
      }
      ++candidates[winner.second].wins;
    }
    return runs;
  }

  /// Returns the variance that a kernel's noise gives to its distance from a fixed point.
  [[nodiscard]] double variance_from(const JackknifePoint& kernel, const Point& from) const {
    return jackknife_variance(
        kernel, [&](const Point& point) { return population_.distance(point, from); });
  }

  /// Returns whether noise can explain that `other` is further away than `best`. It tests the
  /// difference of the two distances, since most of the matched kernel's own noise moves both
  /// alike.
  [[nodiscard]] bool is_tied(std::size_t index, const Candidate& best,
                             const Candidate& other) const {
    constexpr double standard_errors = 3;
    // Distances differ by 0.01 between runs even where a run's batches agree. The cosine distance
    // is half a squared distance, so the allowance is converted for it.
    const bool is_cosine = options_.metric == Metric::cosine;
    const double smallest_gap = is_cosine ? 0.01 * std::sqrt(2 * best.distance) + 5e-5 : 0.01;
    const double gap = other.distance - best.distance - smallest_gap;
    if (gap <= 0) return true;
    const double variance_needed = square(gap / standard_errors);
    // A distance changes by no more than its two ends move. That bounds the variance, and rules out
    // most candidates without a jackknife.
    const double most = 4 * variances_[index] + variances_[best.index] + variances_[other.index];
    if (most == 0 || (!is_cosine && most < variance_needed)) return false;
    const JackknifePoint& kernel = estimates_[index];
    const JackknifePoint& first = estimates_[best.index];
    const JackknifePoint& second = estimates_[other.index];
    const auto gap_from = [&](const Point& point) {
      return population_.distance(point, second.point) - population_.distance(point, first.point);
    };
    const double variance = jackknife_variance(kernel, gap_from) +
                            variance_from(first, kernel.point) +
                            variance_from(second, kernel.point);
    return variance >= variance_needed;
  }

  /// Returns whether the nearest neighbour is close. This is judged on the fixed scale, since the
  /// other scales stretch even tiny differences. A table's columns have no fixed scale, so with
  /// them the analysis's own scale is used.
  [[nodiscard]] bool is_close(std::size_t kernel, const Candidate& best) const {
    const Axes& axes = population_.axes();
    const auto on_fixed_scale = [&](std::size_t i) {
      return fixed_scale_point(members_[i].counts, axes);
    };
    const auto is_column = [](const Axis& axis) { return is_table(*axis.set); };
    double distance = best.distance;
    if (options_.scale != Scale::fixed && std::none_of(axes.begin(), axes.end(), is_column)) {
      distance = distance_between(axes, on_fixed_scale(kernel), on_fixed_scale(best.index));
    }
    return similarity_at(distance) >= options_.least_similarity;
  }

  const Population& population_;
  const ComparedKernels& members_;
  const PointsByRun& by_run_;
  const MatchOptions& options_;
  std::vector<JackknifePoint> estimates_;
  std::vector<double> variances_;  // The jackknife variance of each kernel's point.
};

/// Throws the error for a population of one kernel.
[[noreturn]] inline void fail_alone(const Population& population) {
  std::string others = "the profile has no other kernel";
  if (!population.basis().skipped.empty()) {
    const Skipped& first = population.basis().skipped.front();
    others = fmt::format("the others lack its features ('{}': {})", first.name, first.reason);
  }
  fail("nothing to match '{}' with: {}", population.members().front().kernel->name, others);
}

}  // namespace akin::detail

namespace akin {

AKIN_API Matching match(const Profile& profile, const Profile& against,
                        const MatchOptions& options) {
  if (options.top == 0) throw Error{"the number of matches to list must be at least 1"};
  detail::require_share("the least similarity", options.least_similarity);
  std::set<const Kernel*> wanted;
  for (const std::string& name : options.kernels) wanted.insert(&profile[name]);
  const detail::Population population{profile, &against == &profile ? nullptr : &against, options};
  const detail::ComparedKernels& members = population.members();
  if (members.size() == 1) detail::fail_alone(population);

  const detail::PointsByRun by_run{population, profile, against};
  const detail::Matcher matcher{population, by_run, options};
  std::vector<std::size_t> matched;
  for (std::size_t i = 0; i < population.first_reference(); ++i) {
    if (wanted.empty() || wanted.count(members[i].kernel) != 0) matched.push_back(i);
  }
  Matching result{population.basis(), std::vector<Match>(matched.size())};
  detail::in_parallel(options, "matching", matched.size(),
                      [&](std::size_t i) { result.kernels[i] = matcher.match(matched[i]); });
  // The lookup throws, with the reason, if a kernel that was asked for has been skipped.
  for (const std::string& name : options.kernels) static_cast<void>(result[name]);
  return result;
}

AKIN_API Matching match(const Profile& profile, const MatchOptions& options) {
  return match(profile, profile, options);
}

AKIN_API const Match& Matching::operator[](std::string_view kernel) const& {
  std::vector<std::string_view> names;
  for (const Match& match : kernels) {
    if (match.name == kernel) return match;
    names.emplace_back(match.name);
  }
  for (const Skipped& entry : skipped) {
    if (entry.name == kernel) detail::fail("'{}' was skipped: {}", kernel, entry.reason);
  }
  detail::fail("no kernel named '{}' was matched; {}", kernel, detail::suggest(kernel, names));
}

}  // namespace akin
