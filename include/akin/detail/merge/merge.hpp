// Combines the parts of a run that were recorded separately: forked workers, ranks, and passes. A
// pass is a run of the same experiment that counted other events.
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
#include <akin/detail/profile/outside_scopes.hpp>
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

/// Divides each number in `sum`, but not in its parts, by the number of passes that have it.
inline void take_own_means(Kernel& sum, const Repetitions& passes) {
  Counts holders = runs_with_each_count(passes);
  const RepeatsKnowing knowing{passes};
  sum.calls /= knowing.calls;
  sum.seconds /= knowing.time;
  sum.inclusive_seconds /= knowing.time;
  for (auto& bucket : sum.call_times.buckets) bucket.second /= knowing.time;
  for (Batch& batch : sum.batches) {
    unpack_row(batch);
    batch.calls /= knowing.calls;
    batch.seconds /= knowing.time;
    for (auto& [name, value] : batch.counts) value /= holders[name];
  }
}

/// A part's time is divided as its kernel's is, so that it keeps its share.
inline void take_means(Kernel& sum, const Repetitions& passes) {
  take_own_means(sum, passes);
  for (Kernel& part : sum.parts) {
    const double seconds = part.seconds / RepeatsKnowing{passes}.time;
    take_own_means(part, repeats_of_part(passes, part.name));
    set_part_seconds(part, seconds);
  }
}

/// Makes one run of several passes, with a warning if they didn't call a kernel equally often.
inline Run join_passes(const Parts& passes) {
  const auto by_name = repetitions_in(passes);
  Run joined = sum_of_runs(passes);
  joined.outside_scopes = mean_outside_scopes(passes);
  std::string unlike;
  for (Kernel& kernel : joined.kernels) {
    const Repetitions& parts = by_name.at(kernel.name);
    take_means(kernel, parts);
    const auto differs = [&](const Kernel* part) {
      return part->calls > 0 && std::abs(part->calls - kernel.calls) > 0.01 * kernel.calls;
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

/// Returns a rank or a number of ranks from the metadata, or nothing if it is absent or
/// implausible.
inline std::optional<std::size_t> number_in(const Run& run, const char* key) {
  const auto number = parse_number<std::size_t>(metadata_value(run, key));
  return number < std::size_t{1'000'000'000} ? number : std::nullopt;
}

/// Joins the runs that are passes of one another. Each run goes to the first group of its
/// experiment that lacks its events, so repeats stay separate.
inline std::vector<Run> with_passes_joined(std::vector<Run> runs) {
  std::vector<Parts> groups;
  std::vector<std::set<std::string>> counted;
  for (Run& run : runs) {
    const std::string events = events_key(run);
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

/// Merges runs that arrive one at a time. It keeps only the sum of each job's ranks, and not each
/// rank's run.
class Merger {
 public:
  /// Adds a rank to the first job of its experiment that lacks that rank. A run without a rank is
  /// kept as it is.
  void add(Run run) {
    run.origin.metadata.erase(family_key);
    const auto rank = number_in(run, rank_key);
    if (!rank) {
      jobs_.push_back({std::move(run), {}, {}});
      return;
    }
    RankSum one = RankSum::of(std::move(run), *rank);
    for (Job& job : jobs_) {
      if (job.whole || !job.sum.can_be_same_job(one) || !is_same_experiment(job.sum.run, one.run))
        continue;
      if (!job.ranks.insert(*rank).second) continue;
      job.sum.add(std::move(one));
      return;
    }
    jobs_.push_back({{}, std::move(one), {*rank}});
  }

  /// Adds up each process family first, so that a rank includes its forked workers before it is
  /// added to other ranks. `load(where)` returns a run.
  template <class Where, class Load>
  void add(const ProcessFamilies<Where>& families, Load load) {
    for (const std::vector<Where>& family : families.lists()) {
      ProcessSums sums;
      for (const Where& where : family) sums.add(load(where));
      for (Run& sum : std::move(sums).finish()) add(std::move(sum));
    }
  }

  Profile finish() && {
    std::vector<Run> runs = with_passes_joined(std::move(*this).take_runs());
    label_experiments(runs);
    return Profile{std::move(runs)};
  }

  /// Finishes one repeat of `akin run`, in which separate jobs and serial programs are added up
  /// too. The result's `Run::ranks` is that of the job with the most ranks.
  std::vector<Run> finish_as_one_run() && {
    std::vector<Run> runs = std::move(*this).take_runs();
    std::stable_sort(runs.begin(), runs.end(), [](const Run& a, const Run& b) {
      return number_in(a, ranks_key) > number_in(b, ranks_key);
    });
    ProcessSums sums;
    for (Run& run : runs) sums.add(std::move(run));
    return with_passes_joined(std::move(sums).finish());
  }

  /// Returns the runs with their ranks added up, and with their passes still separate.
  std::vector<Run> take_runs() && {
    std::vector<Run> runs;
    for (auto job = jobs_.begin(); job != jobs_.end(); ++job) {
      if (job->whole) runs.push_back(std::move(*job->whole));
      if (job->ranks.empty()) continue;
      for (auto later = job + 1; later != jobs_.end(); ++later) take_other_nodes(*job, *later);
      const std::size_t started =
          number_in(job->sum.run, job_size_key).value_or(*job->ranks.rbegin() + 1);
      runs.push_back(run_of(std::move(job->sum), started));
    }
    return runs;
  }

 private:
  /// Either a run without ranks, or the ranks of one job that have arrived so far.
  struct Job {
    std::optional<Run> whole;  // a run that is not a rank
    RankSum sum;
    std::set<std::size_t> ranks;
  };

  /// Moves the ranks of `other` to `job` if the two can be parts of one job. Ranks from two
  /// machines are taken for one job if no rank number occurs on both.
  static void take_other_nodes(Job& job, Job& other) {
    const auto is_taken = [&](std::size_t rank) { return job.ranks.count(rank) != 0; };
    if (other.ranks.empty() || !job.sum.can_be_same_job(other.sum)) return;
    if (std::any_of(other.ranks.begin(), other.ranks.end(), is_taken)) return;
    job.sum.add(std::move(other.sum));
    job.ranks.merge(other.ranks);
  }

  std::vector<Job> jobs_;
};

}  // namespace akin::detail
