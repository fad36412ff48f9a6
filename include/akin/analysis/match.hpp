// For each kernel, the kernels that are most like it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/population.hpp>
#include <akin/analysis/spread.hpp>

namespace akin {

struct MatchOptions : AnalysisOptions {
  std::size_t top = 3;               ///< How many neighbours to list.
  double least_similarity = 0.5;     ///< Below it, on the fixed scale, nothing is close.
  std::vector<std::string> kernels;  ///< Those that must get a match; all that can, if empty.
};

struct Neighbour {
  std::string name;
  double similarity = 0;
  double distance = 0;
};

struct Match {
  std::string kernel;
  std::vector<Neighbour> nearest;  ///< The nearest first; never empty.
  std::vector<std::string> tied;   ///< All others that can't be told from the nearest.
  bool close = false;              ///< False if even the nearest is another kind of kernel.
};

struct Matching : Basis {
  std::vector<Match> matches;  ///< In the profile's order.

  /// Throws if the kernel was skipped or is unknown, and says which.
  const Match& operator[](std::string_view kernel) const& {
    std::vector<std::string_view> names;
    for (const Match& match : matches) {
      if (match.kernel == kernel) return match;
      names.emplace_back(match.kernel);
    }
    for (const Skipped& entry : skipped) {
      if (entry.name == kernel) detail::fail("'{}' was skipped: {}", kernel, entry.reason);
    }
    detail::fail("no kernel named '{}' was matched; {}", kernel, detail::suggest(kernel, names));
  }
  Match operator[](std::string_view kernel) const&& { return (*this)[kernel]; }
};

namespace detail {

class Matcher {
 public:
  Matcher(const Population& population, const MatchOptions& options)
      : subjects_{population.subjects()}, axes_{population.axes()}, options_{options} {
    const auto place = [&](const Counts& counts) { return population.place(counts); };
    for (const Subject& subject : subjects_) {
      const Estimate& kernel = estimates_.emplace_back(estimate(subject, axes_, place));
      variances_.push_back(distance_variance(axes_, kernel, kernel.point));
    }
  }

  [[nodiscard]] Match match(std::size_t kernel) const {
    std::vector<Candidate> candidates = candidates_for(kernel);
    const Candidate best = *std::min_element(candidates.begin(), candidates.end());
    // Those that are tied go to the front, so that only they and the top need sorting.
    std::size_t tied = 0;
    for (Candidate& candidate : candidates) {
      candidate.tied = is_tied(kernel, best, candidate);
      if (candidate.tied) std::swap(candidate, candidates[tied++]);
    }
    const std::size_t top = std::min(options_.top, candidates.size());
    const auto at = [&](std::size_t i) { return candidates.begin() + std::ptrdiff_t(i); };
    const std::size_t sorted = std::min(tied + top, candidates.size());
    std::partial_sort(at(tied), at(sorted), candidates.end());
    std::partial_sort(at(0), at(sorted), at(sorted));

    Match result{subjects_[kernel].kernel->name, {}, {}, is_close(kernel, best.index)};
    for (std::size_t i = 0; i < sorted; ++i) {
      const Candidate& candidate = candidates[i];
      const std::string& name = subjects_[candidate.index].kernel->name;
      if (i < top) {
        result.nearest.push_back({name, similarity_at(candidate.distance), candidate.distance});
      }
      if (i > 0 && candidate.tied) result.tied.push_back(name);
    }
    return result;
  }

 private:
  struct Candidate {
    double distance;
    std::size_t index;
    bool tied;

    bool operator<(const Candidate& other) const {
      return distance != other.distance ? distance < other.distance : index < other.index;
    }
  };

  [[nodiscard]] std::vector<Candidate> candidates_for(std::size_t kernel) const {
    const bool has_references = subjects_.back().is_reference;
    std::vector<Candidate> candidates;
    for (std::size_t i = 0; i < subjects_.size(); ++i) {
      if (i == kernel || subjects_[i].is_reference != has_references) continue;
      candidates.push_back(
          {distance_between(axes_, estimates_[kernel].point, estimates_[i].point), i, false});
    }
    return candidates;
  }

  /// Tests the gap between the two distances. Most of the kernel's own noise moves both alike.
  [[nodiscard]] bool is_tied(std::size_t index, const Candidate& best,
                             const Candidate& other) const {
    constexpr double standard_errors = 3;
    constexpr double smallest_gap = 0.01;  // runs differ by this much even where batches agree
    const double gap = other.distance - best.distance - smallest_gap;
    if (gap <= 0) return true;
    const double variance_needed = square(gap / standard_errors);
    // A distance moves no further than its ends do, which rules out most kernels cheaply.
    if (4 * variances_[index] + variances_[best.index] + variances_[other.index] <
        variance_needed) {
      return false;
    }
    const Estimate& kernel = estimates_[index];
    const Estimate& first = estimates_[best.index];
    const Estimate& second = estimates_[other.index];
    const auto gap_from = [&](const Point& point) {
      return distance_between(axes_, point, second.point) -
             distance_between(axes_, point, first.point);
    };
    return jackknife_variance(kernel, gap_from) + distance_variance(axes_, first, kernel.point) +
               distance_variance(axes_, second, kernel.point) >=
           variance_needed;
  }

  [[nodiscard]] bool is_close(std::size_t a, std::size_t b) const {
    return similarity_at(distance_between(axes_, fixed_point(subjects_[a].counts, axes_),
                                          fixed_point(subjects_[b].counts, axes_))) >=
           options_.least_similarity;
  }

  const Subjects& subjects_;
  const Axes& axes_;
  const MatchOptions& options_;
  std::vector<Estimate> estimates_;
  std::vector<double> variances_;  // of each kernel's point
};

[[noreturn]] inline void fail_alone(const Population& population) {
  std::string others = "the profile has no other kernel";
  if (!population.basis().skipped.empty()) {
    const Skipped& first = population.basis().skipped.front();
    others = fmt::format("the others lack its features ('{}': {})", first.name, first.reason);
  }
  fail("nothing to match '{}' with: {}", population.subjects().front().kernel->name, others);
}

}  // namespace detail

/// For each kernel of `profile`, the nearest kernels of `against`. If both are one object, a kernel
/// is not its own match.
[[nodiscard]] inline Matching match(const Profile& profile, const Profile& against,
                                    const MatchOptions& options = {}) {
  if (options.top == 0) throw Error{"the number of matches to list must be at least 1"};
  std::set<const Kernel*> wanted;
  for (const std::string& name : options.kernels) wanted.insert(&profile[name]);
  const detail::Population population{profile, &against == &profile ? nullptr : &against, options};
  const detail::Subjects& subjects = population.subjects();
  if (subjects.size() == 1) detail::fail_alone(population);

  const detail::Matcher matcher{population, options};
  Matching result{population.basis(), {}};
  for (std::size_t i = 0; i < subjects.size() && !subjects[i].is_reference; ++i) {
    if (wanted.empty() || wanted.count(subjects[i].kernel) != 0) {
      result.matches.push_back(matcher.match(i));
    }
  }
  for (const std::string& name : options.kernels) static_cast<void>(result[name]);  // if skipped
  return result;
}

/// For each kernel, the nearest other kernels of the same profile.
[[nodiscard]] inline Matching match(const Profile& profile, const MatchOptions& options = {}) {
  return match(profile, profile, options);
}

}  // namespace akin
