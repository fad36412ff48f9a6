// The gap statistic of Tibshirani, Walther and Hastie: how much tighter the clusters are than those
// of points without any.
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
#include <akin/detail/numeric/draws.hpp>

namespace akin::detail {

struct Gap {
  double value = 0;
  double error = 0;
};

/// A perfect fit counts as one that leaves rounding, so that it has a logarithm.
inline double log_inertia(double inertia, double of_one_cluster) {
  return std::log(std::max({inertia, 1e-24 * of_one_cluster, 1 / far_away}));
}

/// For each number of clusters from 1 on.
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

inline Points sample_of(const Points& points, std::size_t size, Draws draws) {
  std::vector<std::size_t> rows(rows_of(points));
  std::iota(rows.begin(), rows.end(), 0);
  if (rows.size() <= size) return points;
  for (std::size_t i = 0; i < size; ++i) std::swap(rows[i], rows[i + draws.below(rows.size() - i)]);
  rows.resize(size);
  return rows_at(points, rows);
}

/// Spread evenly over the box around `points`.
inline Points even_like(Points points, Draws draws) {
  for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
    double* const first = &points(0, axis);
    const auto [least, most] = std::minmax_element(first, first + points.rows());
    const double width = *most - *least;
    std::generate_n(first, points.rows(), [&] { return width * draws.share(); });
  }
  return points;
}

/// For each number of clusters from 1 on. The box lies along the principal axes: shares lie on a
/// plane, and would look clustered beside any box that stands upright.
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
  const Points turned = pca(sample, axes_of(sample)).coordinates;
  std::vector<std::vector<double>> logs(references + 1);
  in_parallel(options, "gap statistic", logs.size(), [&](std::size_t i) {
    logs[i] =
        log_inertias(i < references ? even_like(turned, {options.seed, i}) : sample, most_k, plain);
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
