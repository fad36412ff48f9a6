// Kernels as points, and the distance between two of them.
#pragma once

#include <cstddef>
#include <vector>

#include <akin/detail/compare/axes.hpp>

namespace akin::detail {

struct Coordinate {
  double value = 0;
  bool known = false;
};
/// One coordinate per axis.
using Point = std::vector<Coordinate>;

/// The kernel's features as people read them.
inline Point raw_point(const Counts& counts, const Axes& axes) {
  Point point(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (const auto value = feature_value(counts, axes[i].feature)) point[i] = {*value, true};
  }
  return point;
}

inline Point fixed_point(const Counts& counts, const Axes& axes) {
  Point point = raw_point(counts, axes);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    point[i].value = coordinate(axes[i].feature, point[i].value);
  }
  return point;
}

/// Calls `visit(i, weight)` for each axis that both points have. The weight is that of the axis's
/// squared difference: it makes up for the set's missing axes and takes the mean over sets.
template <class Visit>
void for_each_shared_axis(const Axes& axes, const Point& a, const Point& b, Visit visit) {
  std::size_t sets = 0;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (starts_a_set(axes, i)) ++sets;
  }
  for (std::size_t first = 0, last = 0; first < axes.size(); first = last) {
    std::size_t shared = 0;
    for (; last < axes.size() && axes[last].set == axes[first].set; ++last) {
      if (a[last].known && b[last].known) ++shared;
    }
    if (shared == 0) continue;  // only among many kernels: lacking_axis sees that any two share one
    const double weight = static_cast<double>(last - first) / static_cast<double>(shared * sets);
    for (std::size_t i = first; i < last; ++i) {
      if (a[i].known && b[i].known) visit(i, weight);
    }
  }
}

inline double square(double value) { return value * value; }

inline double distance_between(const Axes& axes, const Point& a, const Point& b) {
  double sum = 0;
  for_each_shared_axis(axes, a, b, [&](std::size_t i, double weight) {
    sum += weight * square(a[i].value - b[i].value);
  });
  return __builtin_sqrt(sum);
}

inline double similarity_at(double distance) {
  constexpr double width = 0.5;
  return __builtin_exp(-square(distance / width));
}

}  // namespace akin::detail
