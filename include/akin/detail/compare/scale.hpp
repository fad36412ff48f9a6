// The scales that are fitted to the kernels of an analysis: z-score and min-max.
#pragma once

#include <algorithm>
#include <cmath>

#include <akin/analysis/options.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail {

/// Maps `origin` to 0 and `origin + unit` to 1. With a unit of zero, it maps every value to 0.
struct Scaler {
  [[nodiscard]] double operator()(double value) const {
    return ratio_or_zero(value - origin, unit);
  }

  double origin = 0;
  double unit = 1;
};

/// Fits a scaler to one feature's values. For the fixed scale and for none, it changes nothing.
template <class Values>
Scaler fit_scaler(const Values& values, Scale scale) {
  if (values.begin() == values.end() || scale == Scale::fixed || scale == Scale::none) return {};
  const auto [least, most] = std::minmax_element(values.begin(), values.end());
  // A constant feature still differs between kernels by rounding, and scaling would magnify that.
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
