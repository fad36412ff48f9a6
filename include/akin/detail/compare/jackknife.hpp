// Estimates the noise in a distance, by the jackknife over a kernel's batches.
#pragma once

#include <cstddef>
#include <vector>

#include <akin/detail/compare/distance.hpp>

namespace akin::detail {

/// A kernel's point, and its jackknife replicates: the points that result from leaving out each
/// batch in turn.
struct JackknifePoint {
  Point point;
  std::vector<Point> replicates;  // Empty if there are too few batches to tell.
};

/// Computes a kernel's point and its replicates. `place` turns counts into a point.
template <class Place>
JackknifePoint jackknife(const ComparedKernel& member, const Axes& axes, Place place) {
  JackknifePoint result{place(member.counts), {}};
  std::vector<Counts> remainders;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!starts_a_set(axes, i)) continue;
    // After a join, the CPU's and the GPU's sets may have different numbers of batches. The set
    // with the most is used.
    std::vector<Counts> of_set = jackknife_counts(*member.kernel, *axes[i].set);
    if (of_set.size() > remainders.size()) remainders.swap(of_set);
  }
  for (const Counts& remainder : remainders) {
    Point& replicate = result.replicates.emplace_back(place(remainder));
    for (std::size_t i = 0; i < axes.size(); ++i) {
      if (!replicate[i].known) replicate[i] = result.point[i];
    }
  }
  return result;
}

/// Returns the variance that a kernel's noise gives to `statistic(point)`.
template <class Statistic>
double jackknife_variance(const JackknifePoint& kernel, Statistic statistic) {
  if (kernel.replicates.empty()) return 0;
  const double whole = statistic(kernel.point);
  double squares = 0;
  for (const Point& replicate : kernel.replicates) squares += square(statistic(replicate) - whole);
  const auto batches = static_cast<double>(kernel.replicates.size());
  return squares * (batches - 1) / batches;
}

/// Returns the variance that a kernel's noise gives to its distance from a fixed point.
inline double distance_variance(const Axes& axes, const JackknifePoint& kernel, const Point& from) {
  return jackknife_variance(
      kernel, [&](const Point& point) { return distance_between(axes, point, from); });
}

}  // namespace akin::detail
