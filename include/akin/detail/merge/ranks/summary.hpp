// Turns the sum of a job's ranks into a run, with its load imbalance and its outlying ranks.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/features/derive.hpp>
#include <akin/detail/merge/ranks/seconds_measure.hpp>
#include <akin/detail/merge/ranks/sum.hpp>
#include <akin/model/ranks.hpp>

namespace akin::detail {

/// Appends the ranks whose time in the kernel is an outlier, and differs from the median by at
/// least `least_seconds` and by a factor of 1.25.
inline void find_unlike_times(const KernelSum& kernel, double least_seconds,
                              std::vector<UnlikeRank>& found) {
  constexpr double least_factor = 1.25;
  const auto matters = [&](double value, double usual) {
    return std::abs(value - usual) >= least_seconds &&
           std::max(value, usual) >= least_factor * std::min(value, usual);
  };
  for (const Outlier& one : kernel.seconds.outliers(matters))
    found.push_back(
        {one.rank, kernel.total.name, seconds_measure, one.value, one.usual, one.among});
}

/// Appends the ranks whose features in the kernel are outliers. For each rank it names only the
/// feature that lies furthest from the median.
inline void find_unlike_features(const KernelSum& kernel, const FeatureSets& sets,
                                 std::vector<UnlikeRank>& found) {
  constexpr double least_distance = 0.15;
  std::map<std::size_t, std::pair<double, UnlikeRank>> furthest;
  for (const FeatureSet* set : sets) {
    for (const Feature& feature : set->features) {
      const auto values = kernel.features.find(feature.name);
      if (values == kernel.features.end()) continue;
      const std::string label = is_builtin(*set) ? "" : feature.label;
      const auto distance = [&](double value, double usual) {
        return std::abs(coordinate(feature, value) - coordinate(feature, usual));
      };
      const auto matters = [&](double value, double usual) {
        return distance(value, usual) >= least_distance;
      };
      for (const auto& [rank, value, usual, among] : values->second.outliers(matters)) {
        // The margin keeps rounding from deciding between features that lie equally far out.
        if (distance(value, usual) <= furthest[rank].first + 1e-9) continue;
        furthest[rank] = {distance(value, usual),
                          {rank, kernel.total.name, values->first, value, usual, among, label}};
      }
    }
  }
  for (const auto& rank : furthest) found.push_back(rank.second.second);
}

inline Ranks summary_of(const std::vector<KernelSum*>& kernels, const FeatureSets& sets,
                        std::size_t size) {
  constexpr double least_share = 0.02;  // of a rank's mean total time
  double least_seconds = 0;
  for (const KernelSum* kernel : kernels) least_seconds += least_share * kernel->seconds.mean();
  Ranks ranks{size, {}, {}};
  for (const KernelSum* kernel : kernels) {
    const auto [most, slowest] = kernel->seconds.highest.front();
    ranks.kernels.push_back({kernel->total.name, kernel->ranks,
                             kernel->seconds.lowest.front().first, kernel->seconds.mean(), most,
                             slowest});
    find_unlike_times(*kernel, least_seconds, ranks.unlike);
    if (most >= least_seconds) find_unlike_features(*kernel, sets, ranks.unlike);
  }
  std::stable_sort(ranks.unlike.begin(), ranks.unlike.end(),
                   [](const UnlikeRank& a, const UnlikeRank& b) { return a.rank < b.rank; });
  return ranks;
}

/// Makes a run of the sum. `started` is the number of ranks that the job is known to have had; if
/// the sum has fewer, the run gets a warning.
inline Run run_of(RankSum sum, std::size_t started) {
  std::vector<KernelSum*> kernels;
  kernels.reserve(sum.kernels.size());
  for (auto& entry : sum.kernels) kernels.push_back(&entry.second);
  std::sort(kernels.begin(), kernels.end(),
            [](const KernelSum* a, const KernelSum* b) { return a->first_seen < b->first_seen; });
  Run run = std::move(sum.run);
  if (sum.size() > 1) {
    run.ranks =
        std::make_shared<const Ranks>(summary_of(kernels, sets_known_to(&run.origin), sum.size()));
  }
  for (KernelSum* kernel : kernels) run.kernels.push_back(std::move(kernel->total));
  run.origin.metadata.erase(family_key);
  if (sum.size() > 1) {
    run.origin.metadata.erase(rank_key);
    run.origin.metadata[ranks_key] = std::to_string(sum.size());
    derive_features(run);
  }
  if (sum.size() < started) {
    run.warnings.push_back(
        {missing_ranks_code,
         fmt::format("this run has {} of {} ranks; the others had no kernel, left no file, "
                     "weren't read with it, or differ in labels, parameters or events",
                     sum.size(), started)});
  }
  return run;
}

}  // namespace akin::detail
