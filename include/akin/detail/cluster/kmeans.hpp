// k-means on a matrix's rows.
#pragma once

#include <cstddef>
#include <cstdint>
#include <mutex>
#include <utility>

#include <akin/analysis/kmeans.hpp>
#include <akin/detail/cluster/lloyd.hpp>
#include <akin/detail/compare/effort.hpp>

namespace akin::detail {

/// Each start runs until it has nearly settled, and the best of them to the end.
inline Partition kmeans_partition(const Points& points, std::size_t k,
                                  const KMeansOptions& options) {
  if (options.starts == 0) throw Error{"kmeans needs at least one start"};
  constexpr double nearly = 1e-4;  // of the mean variance, as in scikit-learn
  const double tolerance =
      nearly * inertia(points, one_cluster(points)) / static_cast<double>(points.size());
  const Blocks blocks{points};
  std::mutex lock;
  std::pair<double, std::size_t> least{far_away, 0};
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
