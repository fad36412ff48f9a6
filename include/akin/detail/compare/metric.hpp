// The ways to measure a distance, as SciPy defines them.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <string_view>

#include <akin/analysis/options.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

inline bool is_quadratic(Metric metric) {
  return metric == Metric::euclidean || metric == Metric::cosine;
}

/// What a coordinate is multiplied by, so that its term in a distance has this weight.
inline double axis_factor(Metric metric, double weight) {
  return is_quadratic(metric) ? std::sqrt(weight) : weight;
}

/// Gives a vector the length 1 for the cosine, and the sum 1 for Jensen-Shannon.
template <class Vector>
void normalise(Metric metric, Vector&& values) {
  if (metric == Metric::euclidean || metric == Metric::manhattan) return;
  double total = 0;
  for (decltype(values.size()) i = 0; i < values.size(); ++i) {
    double& value = values[i];
    if (metric == Metric::jensen_shannon) value = std::max(value, 0.0);
    total += metric == Metric::cosine ? value * value : value;
  }
  if (metric == Metric::cosine) total = std::sqrt(total);
  for (decltype(values.size()) i = 0; i < values.size(); ++i) {
    values[i] = ratio_or_zero(values[i], total);
  }
}

/// Counters leave shares a little below zero, and those count as zero.
template <class Vector>
void require_measurable(Metric metric, const Vector& values, std::string_view kernel) {
  if (metric == Metric::euclidean || metric == Metric::manhattan) return;
  constexpr double noise = 0.05;
  double total = 0;
  double least = 0;
  for (decltype(values.size()) i = 0; i < values.size(); ++i) {
    total += std::abs(values[i]);
    least = std::min(least, values[i]);
  }
  if (total == 0) fail("the values of '{}' are all zero, so this metric is undefined", kernel);
  if (metric == Metric::jensen_shannon && least < -noise * total) {
    fail("Jensen-Shannon is for shares, and '{}' has {:.3g} on this scale", kernel, least);
  }
}

/// One axis's part in the divergence between two vectors of shares.
inline double divergence_term(double p, double q) {
  const auto part = [&](double share) {
    return share > 0 ? share * std::log(ratio_or_zero(2 * share, p + q)) : 0;
  };
  return (part(p) + part(q)) / 2;
}

/// Between normalised vectors.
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
