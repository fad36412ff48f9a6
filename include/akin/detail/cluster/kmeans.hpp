// Runs k-means from several starts, in parallel, and keeps the best result.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include <akin/analysis/kmeans.hpp>
#include <akin/detail/cluster/lloyd.hpp>
#include <akin/detail/compare/parallel.hpp>

namespace akin::detail {

/// Runs each start until it has nearly converged, and then only the best of them to the end. The
/// earlier start wins a tie, so the number of threads doesn't change the result.
inline Partition kmeans_partition(const Points& points, std::size_t k,
                                  const KMeansOptions& options) {
  if (options.starts == 0) throw Error{"kmeans needs at least one start"};
  constexpr double nearly = 1e-4;  // A share of the mean variance, as in scikit-learn.
  const double tolerance =
      nearly * inertia(points, one_cluster(points)) / static_cast<double>(points.size());
  const PointBlocks blocks{points};
  std::mutex lock;
  std::pair<double, std::size_t> least{huge_distance, 0};
  Centres best;
  in_parallel(options, "k-means", options.starts, [&](std::size_t start) {
    Lloyd lloyd{blocks, KMeansStart{blocks, {options.seed, start}}.centres(k)};
    lloyd.run(tolerance);
    const std::lock_guard<std::mutex> guard{lock};
    if (std::pair{lloyd.inertia(), start} >= least) return;
    least = {lloyd.inertia(), start};
    best = lloyd.centres();
  });
  Lloyd lloyd{blocks, std::move(best)};
  lloyd.run(0);
  return partition_of(lloyd.labels());
}

}  // namespace akin::detail
