// Makes one run of the parts that were recorded apart: ranks, and passes with different events.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <utility>
#include <vector>

#include <akin/model/derive.hpp>
#include <akin/model/profile.hpp>

namespace akin {
namespace detail {

using Parts = std::vector<Run>;

inline std::set<std::string> events_of(const Run& run) {
  std::set<std::string> events;
  for (const Kernel& kernel : run.kernels) {
    for (std::string& event : events_in(kernel.counts())) events.insert(std::move(event));
  }
  return events;
}

inline std::string rank_of(const Run& run) {
  const auto rank = run.origin.metadata.find(rank_key);
  return rank != run.origin.metadata.end() ? rank->second : "";
}

inline bool is_same_experiment(const Run& a, const Run& b) {
  return a.labels == b.labels && a.origin.machine == b.origin.machine &&
         a.origin.compiler == b.origin.compiler && a.origin.set_versions == b.origin.set_versions;
}

/// Puts each run in the first group whose runs are all of its experiment and of its `kind`, and
/// have another `role` than it. A run without a role stays alone.
template <class Kind, class Role>
std::vector<Parts> grouped(const Parts& runs, Kind kind_of, Role role_of) {
  struct Taken {
    decltype(kind_of(runs.front())) kind;
    std::set<std::string> roles;
  };
  std::vector<Parts> groups;
  std::vector<Taken> taken;
  for (const Run& run : runs) {
    const auto kind = kind_of(run);
    const std::string role = role_of(run);
    const auto fits = [&](std::size_t i) {
      return !role.empty() && taken[i].roles.count("") == 0 && taken[i].roles.count(role) == 0 &&
             taken[i].kind == kind && is_same_experiment(groups[i].front(), run);
    };
    std::size_t place = 0;
    while (place < groups.size() && !fits(place)) ++place;
    if (place == groups.size()) {
      groups.emplace_back();
      taken.push_back({kind, {}});
    }
    groups[place].push_back(run);
    taken[place].roles.insert(role);
  }
  return groups;
}

/// A back end that ran in any part ran in the whole.
inline void add_origin(Origin& sum, const Origin& more) {
  sum.metadata.insert(more.metadata.begin(), more.metadata.end());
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

inline Run sum_of_runs(const Parts& parts) {
  Run sum{parts.front().labels, parts.front().origin, {}, {}};
  for (const Run& part : parts) {
    add_origin(sum.origin, part.origin);
    add_warnings(sum.warnings, part.warnings);
    sum.kernels.insert(sum.kernels.end(), part.kernels.begin(), part.kernels.end());
  }
  sum.kernels = added_by_name(sum.kernels);
  return sum;
}

inline Run add_ranks(const Parts& ranks) {
  Run sum = sum_of_runs(ranks);
  sum.origin.metadata.erase(rank_key);
  sum.origin.metadata["ranks"] = std::to_string(ranks.size());
  return sum;
}

/// Each number becomes the mean of the passes that have it.
inline void take_means(Kernel& sum, const std::vector<const Kernel*>& passes) {
  Counts holders;
  for (const Kernel* pass : passes) {
    for (const auto& count : pass->counts()) ++holders[count.first];
  }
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
  std::map<std::string, std::vector<const Kernel*>> by_name;
  for (const Run& pass : passes) {
    for (const Kernel& kernel : pass.kernels) by_name[kernel.name].push_back(&kernel);
  }
  Run joined = sum_of_runs(passes);
  std::string unlike;
  for (Kernel& kernel : joined.kernels) {
    const std::vector<const Kernel*>& parts = by_name[kernel.name];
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

template <class Combine>
Parts combined(std::vector<Parts> groups, Combine combine) {
  Parts runs;
  for (Parts& group : groups) {
    runs.push_back(group.size() == 1 ? std::move(group.front()) : combine(group));
    if (group.size() > 1) derive_features(runs.back());
  }
  return runs;
}

}  // namespace detail

/// Adds up the ranks of a run, and joins runs that counted different events into one that has them
/// all. Repeats stay apart, as do runs with other labels or from another machine or compiler.
[[nodiscard]] inline Profile merge(const Profile& profile) {
  using namespace detail;
  const auto events = [](const Run& run) { return "events: " + joined(events_of(run)); };
  const Parts whole = combined(grouped(profile.runs(), events, rank_of), add_ranks);
  const auto ranks = [](const Run& run) {
    const auto count = run.origin.metadata.find("ranks");
    return count != run.origin.metadata.end() ? count->second : "1";
  };
  return Profile{combined(grouped(whole, ranks, events), join_passes)};
}

}  // namespace akin
