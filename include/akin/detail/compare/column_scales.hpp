// Gives a table's columns a common scale where their magnitudes differ, so that the column with the
// largest numbers doesn't decide every distance.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <map>
#include <string>
#include <vector>

#include <akin/detail/compare/axes.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

/// The least and the largest value of a column.
struct ColumnRange {
  double least = std::numeric_limits<double>::max();
  double most = std::numeric_limits<double>::lowest();

  [[nodiscard]] double magnitude() const { return std::max({0.0, most, -least}); }

  /// Returns the divisor that gives the column a range of 1. A column that hardly varies keeps a
  /// smaller range, since stretching it would magnify its noise.
  [[nodiscard]] double unit() const {
    return magnitude() > 0 ? std::max(most - least, magnitude() / 2) : 1;
  }
};

class ColumnScales {
 public:
  /// Only the kernels that take part in the analysis count.
  ColumnScales(const Axes& axes, const ComparedKernels& members) {
    for (const Axis& axis : axes) {
      if (is_table(*axis.set)) columns_.push_back({axis.imported.get(), {}});
    }
    has_other_sets_ = columns_.size() < axes.size();
    if (columns_.empty()) return;
    for (const ComparedKernel& member : members) {
      if (first_missing_axis(member.counts, axes) == nullptr) add(member.counts);
    }
  }

  /// Sets the scales of the columns' features if they need that, and then returns a warning that
  /// says so.
  std::vector<Warning> apply() const {
    if (!has_unlike_magnitudes()) return {};
    std::vector<std::string> divisors;
    for (const auto& [feature, range] : columns_) {
      feature->most = range.unit();
      divisors.push_back(fmt::format("{} by {:.3g}", column_heading(feature->name), range.unit()));
    }
    return {{"scaled_columns",
             fmt::format("the table's columns differ in magnitude, so each is divided by its "
                         "range: {}",
                         listed(divisors))}};
  }

 private:
  struct Column {
    Feature* feature;
    ColumnRange range;
  };

  void add(CountsView counts) {
    double sum = 0;
    for (auto& [feature, range] : columns_) {
      const auto value = feature_value(counts, *feature);
      if (!value) continue;
      range = {std::min(range.least, *value), std::max(range.most, *value)};
      sum += *value;
      if (*value < 0) are_shares_ = are_percentages_ = false;
    }
    are_shares_ = are_shares_ && std::abs(sum - 1) < 0.02;
    are_percentages_ = are_percentages_ && std::abs(sum - 100) < 2;
  }

  /// The parts of a whole have one unit, however small some of them are. The features of other
  /// sets run from 0 to 1, so a column beside them mustn't have a much wider range.
  [[nodiscard]] bool has_unlike_magnitudes() const {
    if (are_shares_ || (are_percentages_ && !has_other_sets_)) return false;
    constexpr double tolerated_factor = 10;
    double smallest = std::numeric_limits<double>::max();
    double largest = 0;
    for (const Column& column : columns_) {
      const double magnitude = column.range.magnitude();
      if (magnitude > 0) smallest = std::min(smallest, magnitude);
      largest = std::max(largest, magnitude);
    }
    return largest / tolerated_factor > smallest || (has_other_sets_ && largest > 1);
  }

  std::vector<Column> columns_;
  bool has_other_sets_ = false;
  bool are_shares_ = true;       // whether each kernel's values add up to 1
  bool are_percentages_ = true;  // whether they add up to 100
};

/// Returns whether the caller has weighted a column, and so has chosen the columns' scales. A
/// weight of 0 only leaves a column out.
inline bool has_weighted_column(const Axes& axes, const std::map<std::string, double>& weights) {
  return std::any_of(axes.begin(), axes.end(), [&](const Axis& axis) {
    return is_table(*axis.set) && std::any_of(weights.begin(), weights.end(), [&](const auto& one) {
             return one.second > 0 && is_called(axis, one.first);
           });
  });
}

}  // namespace akin::detail
