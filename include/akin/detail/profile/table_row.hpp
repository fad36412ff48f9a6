// Holds the features of a plain table compactly. As entries of `Counts`, each cell would take about
// 200 bytes in every copy of its kernel. Here it takes 8, and the copies share it.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/profile/counts.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail {

/// The numbers of one column, by row.
class ColumnValues {
 public:
  [[nodiscard]] std::size_t size() const { return values_.size(); }
  void resize(std::size_t rows) { values_.resize(rows, missing); }

  [[nodiscard]] std::optional<double> operator[](std::size_t row) const {
    return values_[row] != missing ? std::optional{values_[row]} : std::nullopt;
  }
  void set(std::size_t row, std::optional<double> value) { values_[row] = value.value_or(missing); }

  void divide(double divisor) {
    for (double& value : values_) value = value != missing ? value / divisor : missing;
  }

  /// Returns whether all values are whole numbers, and none is negative.
  [[nodiscard]] bool are_whole() const {
    return std::all_of(values_.begin(), values_.end(), [](double value) {
      return value == missing || (value >= 0 && value == std::floor(value));
    });
  }

  /// Returns the largest value, or 0 if none is positive.
  [[nodiscard]] double largest() const {
    return values_.empty() ? 0 : std::max(0.0, *std::max_element(values_.begin(), values_.end()));
  }

 private:
  // This is not NaN, since a program that is built with -ffast-math can't test for that.
  static constexpr double missing = std::numeric_limits<double>::lowest();
  std::vector<double> values_;
};

struct FeatureColumn {
  std::string name;  // the feature's name
  ColumnValues values;
  /// If set, the weight of every value, in place of its row's weight.
  std::optional<double> weight = std::nullopt;
};

struct FeatureTable {
  std::vector<FeatureColumn> columns;  // sorted by name
  /// The weight of each row, with which repeats are pooled. If this is empty, all weigh 1.
  std::vector<double> weights;

  [[nodiscard]] double weight(const FeatureColumn& column, std::size_t row) const {
    return column.weight.value_or(weights.empty() ? 1 : weights[row]);
  }

  /// Returns the first column whose name doesn't sort before `name`.
  [[nodiscard]] auto lower_bound(std::string_view name) const {
    const auto is_before = [](const FeatureColumn& column, std::string_view other) {
      return column.name < other;
    };
    return std::lower_bound(columns.begin(), columns.end(), name, is_before);
  }
};

struct WeightedValue {
  double value;
  double weight;
};

inline std::optional<WeightedValue> find_cell(const TableRow& row, std::string_view name) {
  if (row.table == nullptr) return std::nullopt;
  const auto column = row.table->lower_bound(name);
  if (column == row.table->columns.end() || column->name != name) return std::nullopt;
  const std::optional<double> value = column->values[row.index];
  if (!value) return std::nullopt;
  return WeightedValue{*value, row.table->weight(*column, row.index)};
}

/// Adds each feature `x` of the row to the counts `x` and `x.weight`.
inline void add_row(Counts& sum, const TableRow& row, double factor = 1) {
  if (row.table == nullptr) return;
  for (const FeatureColumn& column : row.table->columns) {
    const std::optional<double> value = column.values[row.index];
    if (!value) continue;
    const double weight = factor * row.table->weight(column, row.index);
    sum[column.name] += weight * *value;
    sum[suffixed(column.name, weight_suffix)] += weight;
  }
}

/// Adds the batch's counts together with those of its row.
inline void add_all_counts(Counts& sum, const Batch& batch, double factor = 1) {
  add_counts(sum, batch.counts, factor);
  add_row(sum, batch.row, factor);
}

/// Moves the batch's row into its counts, so that they can be changed.
inline void unpack_row(Batch& batch) {
  add_row(batch.counts, batch.row);
  batch.row = {};
}

}  // namespace akin::detail
