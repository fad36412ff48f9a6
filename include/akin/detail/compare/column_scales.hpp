// Gives a table's columns a common scale, so that the size of their numbers decides neither which
// kernels are nearest nor how similar those are.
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

/// What an analysis does with its distances.
enum class DistanceUse {
  absolute,  // turns them into similarities or verdicts, which assume features from 0 to 1
  relative,  // only compares them with each other, so a common factor doesn't matter
};

class ColumnScales {
 public:
  /// Only the kernels that take part in the analysis count.
  ColumnScales(const Axes& axes, const ComparedKernels& members,
               DistanceUse use = DistanceUse::absolute) {
    for (const Axis& axis : axes) {
      if (is_table(*axis.set)) columns_.push_back({axis.imported.get(), {}});
    }
    needs_unit_scale_ = use == DistanceUse::absolute || columns_.size() < axes.size();
    if (columns_.empty()) return;
    for (const ComparedKernel& member : members) {
      if (first_missing_axis(member.counts, axes) == nullptr) add(member.counts);
    }
  }

  /// Sets the scales of the columns' features if they need that, and then adds a warning that says
  /// so.
  void apply(std::vector<Warning>& warnings) const {
    if (!needs_scaling()) return;
    std::vector<std::string> divisors;
    for (const auto& [feature, range] : columns_) {
      feature->most = are_percentages_ ? 100 : range.unit();
      divisors.push_back(fmt::format("{} by {:.3g}", column_heading(feature->name), feature->most));
    }
    warnings.push_back(
        {"scaled_columns",
         fmt::format("so that the size of their numbers doesn't decide, the table's columns "
                     "are divided: {}",
                     listed(divisors))});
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

  /// The parts of a whole have one unit, however small some of them are.
  [[nodiscard]] bool needs_scaling() const {
    if (are_shares_ || (are_percentages_ && !needs_unit_scale_)) return false;
    constexpr double tolerated_factor = 10;
    double smallest = std::numeric_limits<double>::max();
    double largest = 0;
    for (const Column& column : columns_) {
      const double magnitude = column.range.magnitude();
      if (magnitude > 0) smallest = std::min(smallest, magnitude);
      largest = std::max(largest, magnitude);
    }
    return largest / tolerated_factor > smallest || (needs_unit_scale_ && largest > 1);
  }

  std::vector<Column> columns_;
  bool needs_unit_scale_ = false;  // whether values must be on the scale of akin's own features
  bool are_shares_ = true;         // whether each kernel's values add up to 1
  bool are_percentages_ = true;    // whether they add up to 100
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
