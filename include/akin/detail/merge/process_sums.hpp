// Adds up processes that are parts of one run, such as forked workers.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/features/own_denominators.hpp>
#include <akin/detail/merge/ranks/sum.hpp>
#include <akin/detail/profile/kernel_list.hpp>
#include <akin/detail/profile/outside_scopes.hpp>

namespace akin::detail {

/// Adds all processes into one run. Those that differ in labels, in events or in what their counts
/// mean get separate sums.
class ProcessSums {
 public:
  void add(Run run) {
    run.origin.metadata.erase(family_key);
    std::string events = events_key(run);
    for (Sum& sum : sums_) {
      if (sum.events != events || !can_be_added(sum.run, run)) continue;
      add_process(sum.run, run);
      ++sum.processes;
      return;
    }
    sums_.push_back({std::move(run), std::move(events), 1});
  }

  std::vector<Run> finish() && {
    std::vector<Run> runs;
    runs.reserve(sums_.size());
    for (Sum& sum : sums_) {
      if (sum.processes > 1) derive_features(sum.run);
      runs.push_back(std::move(sum.run));
    }
    return runs;
  }

 private:
  struct Sum {
    Run run;
    std::string events;
    std::size_t processes;
  };

  static bool can_be_added(const Run& a, const Run& b) {
    return a.labels == b.labels && metadata_value(a, cores_key) == metadata_value(b, cores_key) &&
           have_same_definitions(a, b);
  }

  static void add_process(Run& sum, Run& more) {
    store_own_denominators({addend_of(sum), addend_of(more)});
    const bool is_same_rank = metadata_value(sum, rank_key) == metadata_value(more, rank_key);
    add_origin(sum.origin, more.origin);
    if (!is_same_rank) sum.origin.metadata.erase(rank_key);
    if (sum.origin.compiler != more.origin.compiler) sum.origin.compiler.clear();
    if (sum.origin.machine != more.origin.machine) {
      add_new_warnings(sum, {{"mixed_processes",
                              "the processes ran on different machines; one of them is named"}});
    }
    add_new_warnings(sum, more.warnings);
    erase_warnings(sum, separate_workers_code);
    sum.kernels.insert(sum.kernels.end(), more.kernels.begin(), more.kernels.end());
    sum.kernels = added_by_name(sum.kernels);
    add_outside_scopes(sum, more);
  }

  std::vector<Sum> sums_;
};

/// Groups runs by process family and rank, in order of first appearance. A family is a process and
/// those that it forked; a run without one forms a group of its own. To save memory, only the
/// `Place` where each run can be found is kept.
template <class Place>
class ProcessFamilies {
 public:
  void add(const Run& run, Place place) {
    std::size_t index = lists_.size();
    if (const std::string family = metadata_value(run, family_key); !family.empty()) {
      const std::string key = fmt::format("{}/{}/{}", metadata_value(run, rank_key),
                                          metadata_value(run, job_size_key), family);
      index = indices_.emplace(key, index).first->second;
    }
    has_relatives_ = has_relatives_ || index < lists_.size();
    if (index == lists_.size()) lists_.emplace_back();
    lists_[index].push_back(place);
  }

  /// Returns whether any group has more than one run.
  [[nodiscard]] bool has_forked_processes() const { return has_relatives_; }
  [[nodiscard]] const std::vector<std::vector<Place>>& lists() const { return lists_; }

 private:
  std::map<std::string, std::size_t> indices_;
  std::vector<std::vector<Place>> lists_;
  bool has_relatives_ = false;
};

}  // namespace akin::detail
