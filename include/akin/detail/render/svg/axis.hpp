// An axis of a chart: its range, its ticks and their labels.
#pragma once

#include <algorithm>
#include <cmath>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/render/words.hpp>

namespace akin::detail::svg {

/// Writes a number with the suffix k, M or G where one fits.
inline std::string number_label(double value) {
  for (const auto& [unit, suffix] : {std::pair{1e9, "G"}, {1e6, "M"}, {1e3, "k"}}) {
    if (std::abs(value) >= unit && std::abs(value) < 1e12)
      return fmt::format("{:.4g}{}", value / unit, suffix);
  }
  return fmt::format("{:.4g}", value);
}

/// Labels whole numbers only.
inline std::string whole_label(double value) {
  return value == std::round(value) ? number_label(value) : "";
}

inline std::string percent_label(double share) { return fmt::format("{:.4g}%", 100 * share); }

class Axis {
 public:
  using Label = std::string (*)(double);

  /// Returns an axis that spans the values, plus the share `padding` of their range at each end.
  static Axis linear(std::string title, const std::vector<double>& values, double padding = 0.04,
                     Label label = number_label) {
    return {std::move(title), values, padding, false, label};
  }

  /// Returns a logarithmic axis that spans the values, which must be positive.
  static Axis logarithmic(std::string title, std::vector<double> values,
                          Label label = number_label) {
    for (double& value : values) value = std::log10(value);
    return {std::move(title), values, 0.04, true, label};
  }

  /// Returns a value's position, from 0 at the low end of the axis to 1 at the high end.
  [[nodiscard]] double place(double value) const {
    const double along = is_logarithmic_ ? std::log10(std::max(value, 1e-300)) : value;
    return std::clamp((along - low_) / (high_ - low_), 0.0, 1.0);
  }

  [[nodiscard]] double low() const { return is_logarithmic_ ? std::pow(10, low_) : low_; }
  [[nodiscard]] double high() const { return is_logarithmic_ ? std::pow(10, high_) : high_; }

  /// Returns round values for the ticks, no more than about `most` of them.
  [[nodiscard]] std::vector<double> ticks(double most) const {
    const double decades = high_ - low_;
    if (!is_logarithmic_ || decades < 0.7) return even_ticks(low(), high(), most);
    std::vector<double> ticks;
    const int step = static_cast<int>(std::ceil(decades / most));
    for (int power = static_cast<int>(std::floor(low_)); power <= high_; power += step) {
      for (const double digit : {1, 2, 5}) {
        const double value = digit * std::pow(10, power);
        const bool has_room = digit == 1 || decades * 3 <= most || decades < 2;
        if (has_room && value >= low() && value <= high()) ticks.push_back(value);
      }
    }
    return ticks;
  }

  std::string title;
  Label label;

 private:
  Axis(std::string its_title, const std::vector<double>& values, double padding,
       bool is_logarithmic, Label its_label)
      : title{std::move(its_title)}, label{its_label}, is_logarithmic_{is_logarithmic} {
    if (values.empty()) return;
    const auto [least, most] = std::minmax_element(values.begin(), values.end());
    const bool is_flat = *most - *least <= 1e-9 * std::max(std::abs(*most), 1e-6);
    double spare = padding * (*most - *least);
    // Equal values span no range, so the axis is given one around them.
    if (is_flat) spare = is_logarithmic ? 0.5 : std::max(std::abs(*most) / 2, 0.5);
    low_ = *least - (is_flat && padding == 0 ? 0 : spare);
    high_ = *most + spare;
  }

  /// Returns evenly spaced ticks, whose step is 1, 2 or 5 times a power of ten.
  static std::vector<double> even_ticks(double low, double high, double most) {
    const double least_step = (high - low) / most;
    double step = std::pow(10, std::floor(std::log10(least_step)));
    for (const double factor : {2.0, 2.5, 2.0}) {
      if (step < least_step) step *= factor;
    }
    std::vector<double> ticks;
    for (long i = std::lround(std::ceil(low / step)); static_cast<double>(i) <= high / step + 1e-9;
         ++i)
      ticks.push_back(static_cast<double>(i) * step);
    return ticks;
  }

  bool is_logarithmic_;
  double low_ = 0;
  double high_ = 1;
};

}  // namespace akin::detail::svg
