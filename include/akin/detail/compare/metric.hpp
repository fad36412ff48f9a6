// The distance metrics, as SciPy defines them, for one pair of vectors.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>

#include <akin/analysis/options.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

/// Returns whether the metric sums squared differences.
inline bool is_quadratic(Metric metric) {
  return metric == Metric::euclidean || metric == Metric::cosine;
}

/// Returns the factor for a coordinate that gives its term in the distance this weight.
inline double axis_factor(Metric metric, double weight) {
  return is_quadratic(metric) ? std::sqrt(weight) : weight;
}

/// Scales a vector to length 1 for the cosine, and to sum 1 for Jensen-Shannon. The other metrics
/// need no change.
template <class Vector>
void normalise(Metric metric, Vector&& values) {
  if (metric == Metric::euclidean || metric == Metric::manhattan) return;
  double total = 0;
  for (double& value : values) {
    if (metric == Metric::jensen_shannon) value = std::max(value, 0.0);
    total += metric == Metric::cosine ? value * value : value;
  }
  if (metric == Metric::cosine) total = std::sqrt(total);
  for (double& value : values) value = ratio_or_zero(value, total);
}

/// Throws if the metric is undefined for a kernel's values. Jensen-Shannon accepts shares that are
/// slightly negative, since counters' noise gives those; `normalise` treats them as zero.
template <class Vector>
void require_measurable(Metric metric, const Vector& values, std::string_view kernel) {
  if (metric == Metric::euclidean || metric == Metric::manhattan) return;
  constexpr double noise = 0.05;
  double total = 0;
  double least = 0;
  for (const double value : values) {
    total += std::abs(value);
    least = std::min(least, value);
  }
  if (total == 0) fail("the values of '{}' are all zero, so this metric is undefined", kernel);
  if (metric == Metric::jensen_shannon && least < -noise * total) {
    fail("Jensen-Shannon is for shares, and '{}' has {:.3g} on this scale", kernel, least);
  }
}

/// Returns one axis's term in the Jensen-Shannon divergence between two vectors of shares.
inline double divergence_term(double p, double q) {
  const auto part = [&](double share) {
    return share > 0 ? share * std::log(ratio_or_zero(2 * share, p + q)) : 0;
  };
  return (part(p) + part(q)) / 2;
}

/// Returns the distance between two vectors that have been through `normalise`.
template <class Vector>
double distance_by(Metric metric, const Vector& a, const Vector& b) {
  double sum = 0;
  for (std::size_t i = 0; i < a.size(); ++i) {
    const double gap = std::abs(a[i] - b[i]);
    if (metric == Metric::jensen_shannon) {
      sum += divergence_term(a[i], b[i]);
    } else {
      sum += metric == Metric::manhattan ? gap : gap * gap;
    }
  }
  if (metric == Metric::manhattan) return sum;
  return metric == Metric::cosine ? sum / 2 : std::sqrt(std::max(sum, 0.0));
}

}  // namespace akin::detail
