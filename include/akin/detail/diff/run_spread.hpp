// Summarises a kernel's runs on one side of a diff: their median, and how far noise moves them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <vector>

#include <akin/detail/compare/jackknife.hpp>
#include <akin/detail/numeric/quantile.hpp>

namespace akin::detail {

/// The median point of a kernel's runs, and their spread around it, as distances.
struct RunSpread {
  Point median;
  std::size_t runs = 0;
  // The root mean square distance from the median. It needs two runs.
  std::optional<double> between_runs;
  std::optional<double> without_furthest;  // The same without the furthest run. It needs three.
  std::optional<double> within_runs;       // The standard error of one run, from its batches.
};

/// Returns the median on each axis, over the points that have that axis.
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

/// Summarises the runs, of which there must be at least one.
template <class Distance>
RunSpread spread_of_runs(const std::vector<JackknifePoint>& runs, Distance distance) {
  std::vector<Point> points;
  points.reserve(runs.size());
  for (const JackknifePoint& run : runs) points.push_back(run.point);
  RunSpread result{median_point(points), runs.size(), {}, {}, {}};
  double between = 0;
  double furthest = 0;
  double within = 0;
  double batched = 0;
  for (const JackknifePoint& run : runs) {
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

/// Returns how far apart noise alone would put the two medians, or nothing if the baseline shows no
/// spread. The spread between the current runs is ignored, since a real change may be its cause.
/// The spread between their batches does count, since a short run has few samples.
inline std::optional<double> noise_distance(const RunSpread& baseline, const RunSpread& current) {
  if (!baseline.between_runs && !baseline.within_runs) return std::nullopt;
  const auto error = [](const RunSpread& side) {
    return side.within_runs.value_or(0) / std::sqrt(static_cast<double>(side.runs));
  };
  return std::max(baseline.between_runs.value_or(0), std::hypot(error(baseline), error(current)));
}

}  // namespace akin::detail
