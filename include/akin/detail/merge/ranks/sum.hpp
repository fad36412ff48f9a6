// The sum of some ranks of one run. Its size grows with the number of kernels, and not with the
// number of ranks. The order of adding changes only the rounding, so a reduction tree of processes
// gives the same result as a list of files.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/event_counts.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/features/own_denominators.hpp>
#include <akin/detail/merge/ranks/values.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/profile/outside_scopes.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/profile/run_warnings.hpp>
#include <akin/detail/profile/time_share.hpp>

namespace akin::detail {

/// Adds the origin of one part of a run to that of the whole. The whole has the feature sets of all
/// parts, and a back end counts as available if it was in any part.
inline void add_origin(Origin& sum, const Origin& more) {
  sum.metadata.insert(more.metadata.begin(), more.metadata.end());
  add_definitions(sum.feature_sets, more.feature_sets);
  for (const BackendStatus& status : more.backends) {
    const auto is_same = [&](const BackendStatus& other) { return other.name == status.name; };
    const auto known = std::find_if(sum.backends.begin(), sum.backends.end(), is_same);
    if (known == sum.backends.end()) {
      sum.backends.push_back(status);
    } else if (!known->available) {
      *known = status;
    }
  }
}

/// Returns a key that is the same for two runs if they asked for the same events. It is never
/// empty.
inline std::string events_key(const Run& run) {
  std::set<std::string> events;
  for (const Kernel& kernel : run.kernels) {
    for (const Batch& batch : kernel.batches) {
      for (std::string& event : events_in(batch.counts)) events.insert(std::move(event));
    }
  }
  return "events: " + joined(events);
}

/// One kernel's sum over some ranks, and how its time and features vary among them.
struct KernelSum {
  Kernel total;
  /// The lowest rank that ran the kernel, and the kernel's index in that rank.
  std::pair<std::size_t, std::size_t> first_seen;
  std::size_t ranks = 0;
  RankValues seconds;
  std::map<std::string, RankValues> features;

  static KernelSum of(Kernel kernel, const FeatureSets& sets, std::size_t rank, std::size_t place) {
    // A rank needs this many times a set's least evidence, or noise would make it an outlier.
    constexpr double evidence_factor = 4;
    KernelSum sum{{}, {rank, place}, 1, RankValues::of(rank, working_seconds(kernel)), {}};
    const Counts counts = kernel.counts();
    for (const FeatureSet* set : sets) {
      if (set->only_if_named || !has_part_of_set(counts, *set)) continue;
      if (evidence_for(counts, *set) < evidence_factor * set->least_evidence) continue;
      for (const Feature& feature : set->features) {
        const auto value = feature_value(counts, feature);
        if (value) sum.features.emplace(feature.name, RankValues::of(rank, *value, 0.25));
      }
    }
    sum.total = std::move(kernel);
    return sum;
  }

  void add(const KernelSum& more) {
    add_kernel(total, more.total);
    first_seen = std::min(first_seen, more.first_seen);
    ranks += more.ranks;
    seconds.add(more.seconds);
    for (const auto& [name, values] : more.features) features[name].add(values);
  }
};

struct RankSum {
  Run run;  // its kernels are kept in `kernels`
  std::string events;
  RankValues idle;  // a zero for each rank, which is its time in a kernel that it didn't run
  std::map<std::string, KernelSum> kernels;

  /// Returns the sum of a single rank. The run must have only one kernel of each name, as the runs
  /// of a `Profile` do.
  static RankSum of(Run run, std::size_t rank) {
    RankSum sum{{}, events_key(run), RankValues::of(rank, 0), {}};
    const FeatureSets sets = sets_known_to(&run.origin);
    for (Kernel& kernel : std::exchange(run.kernels, {})) {
      const std::string name = kernel.name;
      sum.kernels[name] = KernelSum::of(std::move(kernel), sets, rank, sum.kernels.size());
    }
    erase_warnings(run, missing_ranks_code);  // left by an earlier merge of this rank alone
    sum.run = std::move(run);
    return sum;
  }

  [[nodiscard]] std::size_t size() const { return static_cast<std::size_t>(idle.count); }
  [[nodiscard]] std::size_t lowest_rank() const { return idle.lowest.front().second; }

  /// Returns whether the two sums could be parts of one job, with counts that mean the same.
  [[nodiscard]] bool can_be_same_job(const RankSum& other) const {
    const auto agree_on = [&](const char* key) {
      return metadata_value(run, key) == metadata_value(other.run, key);
    };
    return events == other.events && run.labels == other.run.labels && agree_on(job_size_key) &&
           agree_on(cores_key) && run.origin.set_versions == other.run.origin.set_versions &&
           define_sets_alike(run.origin, other.run.origin) && agree_on_parameters(run, other.run);
  }

  [[nodiscard]] Addend addend() {
    Addend totals{&run.origin, {}};
    for (auto& entry : kernels) totals.kernels.push_back(&entry.second.total);
    return totals;
  }

  void add(RankSum more) {
    store_own_denominators({addend(), more.addend()});
    if (more.lowest_rank() < lowest_rank()) std::swap(run, more.run);
    if (!is_same_experiment(run, more.run)) {
      more.run.warnings.push_back(
          {"mixed_ranks", "the ranks differ in machine or compiler; the lowest rank's are named"});
    }
    add_origin(run.origin, more.run.origin);
    add_new_warnings(run, more.run.warnings);
    add_outside_scopes(run, more.run);
    for (auto& [name, kernel] : kernels) {
      if (const auto other = more.kernels.extract(name)) {
        kernel.add(other.mapped());
      } else {
        kernel.seconds.add(more.idle);
      }
    }
    for (auto& added : more.kernels) added.second.seconds.add(idle);
    kernels.merge(more.kernels);
    idle.add(more.idle);
  }
};

}  // namespace akin::detail
