// How far a distance can be trusted, by the jackknife over a kernel's batches.
#pragma once

#include <cstddef>
#include <vector>

#include <akin/detail/compare/distance.hpp>

namespace akin::detail {

/// A kernel's point, and where that lies without each batch in turn.
struct Estimate {
  Point point;
  std::vector<Point> replicates;  // empty if there are too few batches to tell
};

/// `place` turns counts into a point.
template <class Place>
Estimate estimate(const Subject& subject, const Axes& axes, Place place) {
  Estimate result{place(subject.counts), {}};
  std::vector<Counts> remainders;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!starts_a_set(axes, i)) continue;
    // The sides of a join may have different numbers of batches.
    std::vector<Counts> of_set = jackknife_counts(*subject.kernel, *axes[i].set);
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

/// The variance that a kernel's noise gives to `statistic(point)`.
template <class Statistic>
double jackknife_variance(const Estimate& kernel, Statistic statistic) {
  if (kernel.replicates.empty()) return 0;
  const double whole = statistic(kernel.point);
  double squares = 0;
  for (const Point& replicate : kernel.replicates) squares += square(statistic(replicate) - whole);
  const auto batches = static_cast<double>(kernel.replicates.size());
  return squares * (batches - 1) / batches;
}

/// The variance that a kernel's noise gives to its distance from a fixed point.
inline double distance_variance(const Axes& axes, const Estimate& kernel, const Point& from) {
  return jackknife_variance(
      kernel, [&](const Point& point) { return distance_between(axes, point, from); });
}

}  // namespace akin::detail
