// Where a kernel lies on one side of a diff, and how far chance moves it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <akin/detail/compare/spread.hpp>
#include <akin/detail/numeric/order.hpp>

namespace akin::detail {

struct Scatter {
  Point median;
  std::size_t runs = 0;
  std::optional<double> between_runs;      // the root mean square distance from the median
  std::optional<double> without_furthest;  // the same, but for one run
  std::optional<double> within_runs;       // the error of one run, from its batches
};

inline Point median_point(const std::vector<Point>& points) {
  Point centre(points.front().size());
  for (std::size_t axis = 0; axis < centre.size(); ++axis) {
    std::vector<double> values;
    for (const Point& point : points) {
      if (point[axis].known) values.push_back(point[axis].value);
    }
    if (!values.empty()) centre[axis] = {median(values), true};
  }
  return centre;
}

/// There must be a run.
template <class Distance>
Scatter scatter_of(const std::vector<Estimate>& runs, Distance distance) {
  std::vector<Point> points;
  points.reserve(runs.size());
  for (const Estimate& run : runs) points.push_back(run.point);
  Scatter result{median_point(points), runs.size(), {}, {}, {}};
  double between = 0;
  double furthest = 0;
  double within = 0;
  double batched = 0;
  for (const Estimate& run : runs) {
    const double squares = square(distance(run.point, result.median));
    between += squares;
    furthest = std::max(furthest, squares);
    within += jackknife_variance(run, [&](const Point& part) { return distance(part, run.point); });
    batched += run.replicates.empty() ? 0 : 1;
  }
  const auto freedom = static_cast<double>(runs.size() - 1);
  if (freedom > 0) result.between_runs = std::sqrt(ratio_or_zero(between, freedom));
  if (freedom > 1)
    result.without_furthest = std::sqrt(ratio_or_zero(between - furthest, freedom - 1));
  if (batched > 0) result.within_runs = std::sqrt(ratio_or_zero(within, batched));
  return result;
}

/// How far apart chance puts the two medians. The current runs' scatter doesn't count, since a
/// change may be what scatters them; their batches do, since a short run has few samples.
inline std::optional<double> chance_distance(const Scatter& baseline, const Scatter& current) {
  if (!baseline.between_runs && !baseline.within_runs) return std::nullopt;
  const auto error = [](const Scatter& side) {
    return side.within_runs.value_or(0) / std::sqrt(static_cast<double>(side.runs));
  };
  return std::max(baseline.between_runs.value_or(0), std::hypot(error(baseline), error(current)));
}

}  // namespace akin::detail
