// Turns kernels into points, and measures the Euclidean distance and the similarity of two points.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <akin/detail/compare/axes.hpp>

namespace akin::detail {

/// A kernel's value on one axis. It is not `known` if the kernel lacks the feature.
struct Coordinate {
  double value = 0;
  bool known = false;
};
/// A kernel's position, with one coordinate per axis.
using Point = std::vector<Coordinate>;

/// Returns the kernel's features as reports show them, without scales or weights.
inline Point unscaled_point(CountsView counts, const Axes& axes) {
  Point point(axes.size());
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (const auto value = compared_value(counts, axes[i].feature)) point[i] = {*value, true};
  }
  return point;
}

[[noreturn]] inline void fail_without_weight() {
  throw Error{"every compared feature has the weight 0, so all kernels would look alike"};
}

/// Returns the kernel's features, each on its fixed scale and with its fixed weight. Throws if all
/// weights are 0.
inline Point fixed_scale_point(CountsView counts, const Axes& axes) {
  const auto has_weight = [](const Axis& axis) { return axis.feature.weight > 0; };
  if (!axes.empty() && std::none_of(axes.begin(), axes.end(), has_weight)) fail_without_weight();
  Point point = unscaled_point(counts, axes);
  for (std::size_t i = 0; i < axes.size(); ++i) {
    point[i].value = coordinate(axes[i].feature, point[i].value);
  }
  return point;
}

/// Calls `visit(i, weight)` for each axis `i` that both points have. The weight is the factor for
/// the squared difference on that axis. It scales a set up to make up for its missing axes, and
/// divides by the number of sets, so that the sum is the mean over the sets.
template <class Visit>
void for_each_shared_axis(const Axes& axes, const Point& a, const Point& b, Visit visit) {
  // A set of which the points share nothing is left out of the mean, where it would count as equal.
  std::size_t sets = 0;
  const FeatureSet* counted = nullptr;
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (axes[i].set == counted || !a[i].known || !b[i].known) continue;
    counted = axes[i].set;
    ++sets;
  }
  for (std::size_t first = 0, last = 0; first < axes.size(); first = last) {
    std::size_t shared = 0;
    for (; last < axes.size() && axes[last].set == axes[first].set; ++last) {
      if (a[last].known && b[last].known) ++shared;
    }
    if (shared == 0) continue;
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
  return std::sqrt(sum);
}

/// Converts a distance to a similarity.
inline double similarity_at(double distance) {
  constexpr double width = 0.5;
  return std::exp(-square(distance / width));
}

}  // namespace akin::detail
