// The gap statistic of Tibshirani, Walther and Hastie. It says how much tighter the clusters are
// than those found in uniform random points, which have no real clusters.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <akin/analysis/pca.hpp>
#include <akin/detail/cluster/partitioner.hpp>
#include <akin/detail/compare/distance.hpp>
#include <akin/detail/numeric/random_stream.hpp>

namespace akin::detail {

/// The gap statistic for one number of clusters, with its standard error.
struct Gap {
  double value = 0;
  double error = 0;
};

/// Returns the logarithm of an inertia. A perfect fit has an inertia of zero, so it is raised to
/// the size of a rounding error.
inline double log_inertia(double inertia, double of_one_cluster) {
  return std::log(std::max({inertia, 1e-24 * of_one_cluster, 1 / huge_distance}));
}

/// Clusters the points, and returns the log inertia for each number of clusters from 1 to `most_k`.
inline std::vector<double> log_inertias(const Points& points, std::size_t most_k,
                                        const ClusterOptions& options) {
  const Partitioner partitioner{points, options};
  const double total = inertia(points, one_cluster(points));
  std::vector<double> logs;
  for (std::size_t k = 1; k <= most_k; ++k) {
    logs.push_back(log_inertia(inertia(points, partitioner.split(k)), total));
  }
  return logs;
}

/// Draws `size` rows without replacement, or returns all if there are no more than that.
inline Points sample_of(const Points& points, std::size_t size, RandomStream random) {
  std::vector<std::size_t> rows(rows_of(points));
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() <= size) return points;
  for (std::size_t i = 0; i < size; ++i) {
    const std::size_t drawn = i + random.below(rows.size() - i);
    std::swap(rows[i], rows[drawn]);
  }
  rows.resize(size);
  return rows_at(points, rows);
}

/// Returns as many random points, spread uniformly over a box the size of the points' bounding box.
inline Points uniform_in_box(Points points, RandomStream random) {
  for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
    double* const first = &points(0, axis);
    const auto [least, most] = std::minmax_element(first, first + points.rows());
    const double width = *most - *least;
    std::generate_n(first, points.rows(), [&] { return width * random.uniform(); });
  }
  return points;
}

/// Returns the gap for each number of clusters from 1 to `most_k`. The box of the random points is
/// aligned with the principal axes. Shares that sum to 1 lie on a tilted plane, and would always
/// look clustered beside a box that is aligned with the features.
inline std::vector<Gap> gaps(const Points& points, std::size_t most_k,
                             const ClusterOptions& options) {
  constexpr std::size_t references = 20;
  constexpr std::size_t largest_sample = 2000;
  constexpr std::size_t most_starts = 5;
  ClusterOptions plain;
  plain.method = options.method;
  plain.starts = std::min(options.starts, most_starts);
  plain.seed = options.seed;
  const Points sample = sample_of(normalised(points, options.metric),
                                  std::max(largest_sample, 2 * most_k), {options.seed, references});
  const Points rotated = pca(sample, axes_of(sample)).coordinates;
  // There is a list of log inertias for each random reference set, and a last one for the sample.
  std::vector<std::vector<double>> logs(references + 1);
  in_parallel(options, "gap statistic", logs.size(), [&](std::size_t i) {
    const Points clustered = i < references ? uniform_in_box(rotated, {options.seed, i}) : sample;
    logs[i] = log_inertias(clustered, most_k, plain);
  });
  std::vector<Gap> gaps;
  for (std::size_t k = 0; k < most_k; ++k) {
    double mean = 0;
    double variance = 0;
    for (std::size_t i = 0; i < references; ++i) mean += logs[i][k] / references;
    for (std::size_t i = 0; i < references; ++i) variance += square(logs[i][k] - mean) / references;
    gaps.push_back({mean - logs.back()[k], std::sqrt(variance * (1 + 1.0 / references))});
  }
  return gaps;
}

}  // namespace akin::detail
