// Quantiles and the median of a short list of numbers.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

namespace akin::detail {

/// Interpolates between the two nearest values, as NumPy does. `values` must not be empty.
inline double quantile(std::vector<double> values, double share) {
  std::sort(values.begin(), values.end());
  const double place = share * static_cast<double>(values.size() - 1);
  const auto below = static_cast<std::size_t>(place);
  const double next = values[std::min(below + 1, values.size() - 1)];
  return values[below] + (place - static_cast<double>(below)) * (next - values[below]);
}

inline double median(const std::vector<double>& values) { return quantile(values, 0.5); }

}  // namespace akin::detail
