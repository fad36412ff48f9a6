// Scales that a population sets.
#pragma once

#include <algorithm>
#include <cmath>

#include <akin/analysis/options.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail {

struct Ruler {
  [[nodiscard]] double operator()(double value) const {
    return ratio_or_zero(value - origin, unit);
  }

  double origin = 0;
  double unit = 1;
};

/// It goes by indices, since Eigen has no iterators before version 3.4.
template <class Values>
Ruler fit_ruler(const Values& values, Scale scale) {
  using Index = decltype(values.size());
  const Index size = values.size();
  if (size == 0 || scale == Scale::fixed || scale == Scale::none) return {};
  double least = values[0];
  double most = least;
  for (Index i = 1; i < size; ++i) {
    least = std::min(least, values[i]);
    most = std::max(most, values[i]);
  }
  // A constant feature differs by rounding between kernels, and scaling would blow that up.
  constexpr double rounding = 1e-12;
  if (most - least <= rounding * std::abs(most)) return {least, 0};
  if (scale == Scale::minmax) return {least, most - least};
  const auto count = static_cast<double>(size);
  double mean = 0;
  for (Index i = 0; i < size; ++i) mean += values[i] / count;
  double variance = 0;
  for (Index i = 0; i < size; ++i) variance += (values[i] - mean) * (values[i] - mean) / count;
  return {mean, std::sqrt(variance)};
}

}  // namespace akin::detail
