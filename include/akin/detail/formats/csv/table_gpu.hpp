// Derives the GPU's features from a plain table's columns of NVIDIA's metrics.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/formats/csv/table_topdown.hpp>
#include <akin/detail/formats/ncu/metrics.hpp>

namespace akin::detail::table {

class GpuColumns {
 public:
  explicit GpuColumns(Columns& columns) : columns_{columns} {
    bool is_certain = false;
    for (Column& column : columns) {
      if (!column.is_unknown()) continue;
      auto [name, unit] = name_and_unit(column);
      const std::string_view metric = names_.find(name, "", unit);
      if (metric.empty()) continue;
      // Programs other than Nsight Compute have a "Duration" too.
      is_certain = is_certain || has_name_of_metric(column) || metric != gpu::duration;
      metrics_.push_back({&column, std::string{metric}, std::move(unit)});
    }
    if (!is_certain) metrics_.clear();
  }

  /// Replaces the columns of NVIDIA's metrics by the features that they give, and takes the time
  /// from the duration. Metrics that are too few for any set stay as features of the table.
  void convert() {
    if (metrics_.empty()) return;
    find_factors();
    const Column* seconds = find_column(columns_, Meaning::seconds);
    const std::size_t rows = metrics_.front().column->values.size();
    DerivedColumns derived{rows};
    bool gives_set = false;
    for (std::size_t row = 0; row < rows; ++row) {
      gpu::Readings readings = readings_in(row);
      if (seconds != nullptr && seconds->values[row] > 0)
        readings.emplace(gpu::duration, 1e9 * seconds->values[row].value_or(0));
      const Counts counts = gpu::feature_counts(gpu::all_sets(), readings, 1);
      for (const auto& count : counts)
        derived.set(count.first, row, ratio_value(counts, count.first));
      for (const BuiltinSet& set : builtin_sets()) gives_set = gives_set || has_set(counts, set);
    }
    use_duration(seconds == nullptr);
    if (gives_set) drop_metrics();
    std::move(derived).add_to(columns_);
  }

 private:
  void drop_metrics() {
    // The metrics that the features don't use are mostly counts, which grow with a kernel's size.
    for (Column& column : columns_) {
      if (column.is_unknown() && has_name_of_metric(column)) column.meaning = Meaning::none;
    }
    for (const Metric& metric : metrics_) {
      if (metric.column->meaning == Meaning::feature) metric.column->meaning = Meaning::none;
    }
  }

  struct Metric {
    Column* column;
    std::string name;
    std::string unit;
    double factor = 1;  // converts the values to CUPTI's unit
  };

  static bool has_name_of_metric(const Column& column) {
    return column.heading.find("__") != std::string::npos;
  }

  /// Splits a heading such as `dram__bytes.sum [Mbyte]`.
  static std::pair<std::string, std::string> name_and_unit(const Column& column) {
    const std::string_view heading = column.heading;
    const std::size_t open = heading.find_last_of("([");
    if (open == std::string_view::npos || heading.find_last_of(")]") + 1 != heading.size()) {
      const bool is_percent = column.unit == "percent" || column.has_percent_signs;
      return {column.heading, is_percent ? "%" : column.unit};
    }
    return {std::string{trimmed(heading.substr(0, open))},
            std::string{heading.substr(open + 1, heading.size() - open - 2)}};
  }

  void find_factors() {
    // Without a unit, the utilisations are shares if none of any kernel is above 1.
    const bool are_shares = std::all_of(metrics_.begin(), metrics_.end(), [](const Metric& metric) {
      return !gpu::is_percentage(metric.name) ||
             (metric.unit.empty() && metric.column->values.largest() <= 1);
    });
    for (Metric& metric : metrics_) {
      if (metric.name == gpu::duration && metric.unit.empty()) {
        require_nanoseconds(*metric.column);
      } else if (gpu::is_percentage(metric.name) &&
                 (are_shares || metric.column->has_percent_signs)) {
        metric.factor = 100;
      } else {
        metric.factor = ncu::unit_factor(metric.name, metric.unit);
      }
    }
  }

  /// NVIDIA's own unit is whole nanoseconds, and no launch is as short as 500 of them.
  static void require_nanoseconds(const Column& duration) {
    constexpr double shortest_launch = 500;
    for (std::size_t row = 0; row < duration.values.size(); ++row) {
      const double value = duration.values[row].value_or(0);
      if (value == 0 || value >= shortest_launch) continue;
      fail(
          "'{0}' has no unit, and {1:g} is too short for nanoseconds; head it '{0} [us]' or the "
          "like",
          duration.heading, value);
    }
  }

  [[nodiscard]] gpu::Readings readings_in(std::size_t row) const {
    gpu::Readings readings;
    for (const Metric& metric : metrics_) {
      const auto value = metric.column->values[row];
      if (!value) continue;
      if (*value < 0) fail("'{}' has {:g}, but can't be negative", metric.column->heading, *value);
      readings.emplace(metric.name, metric.factor * *value);
    }
    return names_.translated(std::move(readings));
  }

  void use_duration(bool as_seconds) {
    for (const Metric& metric : metrics_) {
      if (metric.name != gpu::duration) continue;
      metric.column->meaning = as_seconds ? Meaning::seconds : Meaning::none;
      metric.column->values.divide(1e9 / metric.factor);
      as_seconds = false;
    }
  }

  Columns& columns_;
  ncu::MetricNames names_;
  std::vector<Metric> metrics_;
};

/// Turns the `gpu_sol` features into shares if a table gives them as percentages.
inline void convert_utilisations(Columns& columns) {
  const auto is_utilisation = [](const Column& column) {
    return column.meaning == Meaning::feature && set_name(column.name) == gpu_sol_set_name &&
           !column.has_percent_signs;
  };
  const bool are_percentages = std::any_of(columns.begin(), columns.end(), [&](const Column& one) {
    return is_utilisation(one) && (says_percent(one) || one.values.largest() > beyond_a_share);
  });
  for (Column& column : columns) {
    if (are_percentages && is_utilisation(column)) column.values.divide(100);
  }
}

}  // namespace akin::detail::table
