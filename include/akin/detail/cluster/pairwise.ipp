// Implements `pairwise_distances`.
#pragma once

#include <Eigen/Core>
#include <cstddef>

#include <akin/analysis/options.hpp>
#include <akin/analysis/pairwise.hpp>

#include <akin/detail/compare/parallel.hpp>
#include <akin/detail/compare/population.hpp>
#include <akin/detail/numeric/metric_space.hpp>

namespace akin::detail {

/// Allocates the matrix of distances. Its memory is quadratic, so this throws for too many kernels.
inline Points square_of_zeros(std::size_t size) {
  constexpr std::size_t most = 5000;
  if (size > most) {
    fail(
        "all distances are given for up to {} kernels, not {}; match finds the nearest of any "
        "number",
        most, size);
  }
  return Points::Zero(as_index(size), as_index(size));
}

}  // namespace akin::detail

namespace akin {

AKIN_API Matrix pairwise_distances(const Matrix& points, Metric metric) {
  using namespace detail;
  Points distances = square_of_zeros(rows_of(points));
  require_numbers(points);
  MetricSpace space{points, metric};
  for (std::size_t i = 0; i < space.size(); ++i) {
    space.copy_distances(i, 0, &distances(0, as_index(i)));
  }
  return distances;
}

AKIN_API PairwiseDistances pairwise_distances(const Profile& profile,
                                              const AnalysisOptions& options) {
  using namespace detail;
  const Population population{profile, nullptr, options, DistanceUse::relative};
  const std::size_t size = population.members().size();
  PairwiseDistances result{population.basis(), {}, square_of_zeros(size)};
  for (const ComparedKernel& member : population.members())
    result.kernels.push_back(member.kernel->name);
  in_parallel(options, "distances", size, [&](std::size_t a) {
    for (std::size_t b = 0; b < a; ++b) {
      const double distance = population.distance(a, b);
      result.distances(as_index(a), as_index(b)) = distance;
      result.distances(as_index(b), as_index(a)) = distance;
    }
  });
  return result;
}

}  // namespace akin
