// Makes one run of the parts that were recorded apart: forked workers, ranks, and passes with
// different events.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/merge/process_sums.hpp>
#include <akin/detail/merge/ranks/summary.hpp>
#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

using Parts = std::vector<Run>;

inline Run sum_of_runs(const Parts& parts) {
  Run sum{parts.front().labels, parts.front().origin, {}, {}, parts.front().ranks};
  for (const Run& part : parts) {
    add_origin(sum.origin, part.origin);
    add_warnings(sum.warnings, part.warnings);
    sum.kernels.insert(sum.kernels.end(), part.kernels.begin(), part.kernels.end());
  }
  sum.kernels = added_by_name(sum.kernels);
  return sum;
}

/// Each number becomes the mean of the passes that have it.
inline void take_means(Kernel& sum, const Repetitions& passes) {
  Counts holders = holders_among(passes);
  const auto size = static_cast<double>(passes.size());
  for (double* total : {&sum.calls, &sum.seconds, &sum.inclusive_seconds}) *total /= size;
  for (auto& bucket : sum.call_times.buckets) bucket.second /= size;
  for (Batch& batch : sum.batches) {
    batch.calls /= size;
    batch.seconds /= size;
    for (auto& [name, value] : batch.counts) value /= holders[name];
  }
}

inline Run join_passes(const Parts& passes) {
  const auto by_name = repetitions_in(passes);
  Run joined = sum_of_runs(passes);
  std::string unlike;
  for (Kernel& kernel : joined.kernels) {
    const Repetitions& parts = by_name.at(kernel.name);
    take_means(kernel, parts);
    const auto differs = [&](const Kernel* part) {
      return std::abs(part->calls - kernel.calls) > 0.01 * kernel.calls;
    };
    if (unlike.empty() && std::any_of(parts.begin(), parts.end(), differs)) unlike = kernel.name;
  }
  if (!unlike.empty()) {
    joined.warnings.push_back(
        {"unlike_passes", fmt::format("the merged runs didn't call '{}' equally often, so ratios "
                                      "between their events may be off",
                                      unlike)});
  }
  return joined;
}

inline std::optional<std::size_t> number_in(const Run& run, const char* key) {
  const auto number = parse_number<std::size_t>(entry_in(run, key));
  return number < std::size_t{1'000'000'000} ? number : std::nullopt;
}

/// Joins each run with the first others of its experiment that counted other events.
inline std::vector<Run> with_passes_joined(std::vector<Run> runs) {
  std::vector<Parts> groups;
  std::vector<std::set<std::string>> counted;
  for (Run& run : runs) {
    const std::string events = events_of(run);
    const auto fits = [&](std::size_t i) {
      const Run& first = groups[i].front();
      return counted[i].count(events) == 0 && is_same_experiment(first, run) &&
             number_in(first, ranks_key) == number_in(run, ranks_key);
    };
    std::size_t place = 0;
    while (place < groups.size() && !fits(place)) ++place;
    groups.resize(std::max(groups.size(), place + 1));
    counted.resize(groups.size());
    groups[place].push_back(std::move(run));
    counted[place].insert(events);
  }
  runs.clear();
  for (Parts& group : groups) {
    runs.push_back(group.size() == 1 ? std::move(group.front()) : join_passes(group));
    if (group.size() > 1) derive_features(runs.back());
  }
  return runs;
}

/// Takes runs one by one, and keeps only the sums of their ranks.
class Merger {
 public:
  /// A rank goes to the first run of its experiment that lacks it.
  void add(Run run) {
    run.origin.metadata.erase(family_key);
    const auto rank = number_in(run, rank_key);
    if (!rank) {
      places_.push_back({std::move(run), {}, {}});
      return;
    }
    RankSum one = RankSum::of(std::move(run), *rank);
    for (Place& place : places_) {
      if (place.whole || !place.sum.goes_with(one) || !is_same_experiment(place.sum.run, one.run))
        continue;
      if (!place.ranks.insert(*rank).second) continue;
      place.sum.add(std::move(one));
      return;
    }
    places_.push_back({{}, std::move(one), {*rank}});
  }

  /// Adds up each family, one at a time, so that a rank is whole before it meets the others.
  template <class Where, class Load>
  void add(const Families<Where>& families, Load load) {
    for (const std::vector<Where>& family : families.lists()) {
      ProcessSums sums;
      for (const Where& where : family) sums.add(load(where));
      for (Run& sum : std::move(sums).finish()) add(std::move(sum));
    }
  }

  Profile finish() && { return Profile{with_passes_joined(std::move(*this).jobs())}; }

  /// For the processes of one repeat of `akin run`, whose jobs and plain programs add up too. The
  /// job with the most ranks says how the ranks differ.
  std::vector<Run> finish_as_one_run() && {
    std::vector<Run> runs = std::move(*this).jobs();
    std::stable_sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
      return number_in(a, ranks_key) > number_in(b, ranks_key);
    });
    ProcessSums sums;
    for (Run& run : runs) sums.add(std::move(run));
    return with_passes_joined(std::move(sums).finish());
  }

 private:
  struct Place {
    std::optional<Run> whole;  // a run that is no rank
    RankSum sum;
    std::set<std::size_t> ranks;
  };

  std::vector<Run> jobs() && {
    std::vector<Run> runs;
    for (auto place = places_.begin(); place != places_.end(); ++place) {
      if (place->whole) runs.push_back(std::move(*place->whole));
      if (place->ranks.empty()) continue;
      for (auto later = place + 1; later != places_.end(); ++later)
        take_other_nodes(*place, *later);
      const std::size_t started =
          number_in(place->sum.run, job_size_key).value_or(*place->ranks.rbegin() + 1);
      runs.push_back(run_of(std::move(place->sum), started));
    }
    return runs;
  }

  /// Runs from two machines are one job if they have no rank in common.
  static void take_other_nodes(Place& place, Place& other) {
    const auto is_taken = [&](std::size_t rank) { return place.ranks.count(rank) != 0; };
    if (other.ranks.empty() || !place.sum.goes_with(other.sum)) return;
    if (std::any_of(other.ranks.begin(), other.ranks.end(), is_taken)) return;
    place.sum.add(std::move(other.sum));
    place.ranks.merge(other.ranks);
  }

  std::vector<Place> places_;
};

}  // namespace akin::detail
