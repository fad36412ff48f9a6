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

template <class Values>
Ruler fit_ruler(const Values& values, Scale scale) {
  if (values.begin() == values.end() || scale == Scale::fixed || scale == Scale::none) return {};
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  // A constant feature differs by rounding between kernels, and scaling would blow that up.
  constexpr double rounding = 1e-12;
  if (*most - *least <= rounding * std::abs(*most)) return {*least, 0};
  if (scale == Scale::minmax) return {*least, *most - *least};
  const auto count = static_cast<double>(values.size());
  double mean = 0;
  for (const double value : values) mean += value / count;
  double variance = 0;
  for (const double value : values) variance += (value - mean) * (value - mean) / count;
  return {mean, std::sqrt(variance)};
}

}  // namespace akin::detail
