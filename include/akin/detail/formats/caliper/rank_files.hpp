// Adds up Caliper's files of single ranks, which are parts of one run and not repeats of it.
#pragma once

#include <utility>
#include <vector>

#include <akin/detail/merge/merge.hpp>
#include <akin/detail/profile/parameters.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

class RankFiles {
 public:
  /// Keeps the runs that are single ranks from Caliper, and returns the others.
  std::vector<Run> without_ranks(std::vector<Run> runs) {
    std::vector<Run> others;
    for (Run& run : runs) {
      if (is_from_caliper(run) && number_in(run, rank_key)) {
        ranks_.add(std::move(run));
      } else {
        others.push_back(std::move(run));
      }
    }
    return others;
  }

  /// Returns a run for each job that the ranks belong to.
  std::vector<Run> jobs() && { return std::move(ranks_).take_runs(); }

 private:
  Merger ranks_;
};

}  // namespace akin::detail
