// Reads a plain CSV file with one row per kernel, for `load_any`.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <memory>
#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_events.hpp>
#include <akin/detail/formats/csv/table_experiments.hpp>
#include <akin/detail/formats/csv/table_gpu.hpp>
#include <akin/detail/formats/csv/table_times.hpp>
#include <akin/detail/formats/csv/table_topdown.hpp>
#include <akin/detail/formats/csv/table_values.hpp>
#include <akin/detail/profile/kernel_list.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::table {

/// Throws unless the name is valid UTF-8. Saving a profile replaces invalid bytes, so names that
/// differ only in those would become equal.
inline void require_utf8(const std::string& name) try {
  static_cast<void>(nlohmann::json(name).dump());
} catch (const nlohmann::json::type_error&) {
  throw Error{"the kernel's name isn't UTF-8; save the file in that encoding"};
}

class Reader {
 public:
  Reader(std::string_view text, char separator) : body_{text, separator}, values_{body_} {
    Columns& columns = values_.columns;
    metadata_ = find_experiments(body_, values_.rows, columns);
    impossible_rows_ = TopdownColumns{columns}.convert();
    convert_utilisations(columns);
    find_times_and_calls(columns);
    GpuColumns{columns}.convert();
    convert_events(columns);
    calls_ = find_column(columns, Meaning::calls);
    seconds_ = find_column(columns, Meaning::seconds);
    inclusive_seconds_ = find_column(columns, Meaning::inclusive_seconds);
    for (const Column& column : columns) {
      if (column.meaning == Meaning::gpu_time) gpu_times_.push_back(&column);
    }
    warn_of_unread_columns();
    take_features();
  }

  std::vector<Run> runs() {
    std::vector<Run> runs = empty_runs();
    std::vector<std::string> untimed;
    std::vector<std::string> impossible;
    for_each_row([&](const csv::Row& row, std::size_t index) {
      Kernel& kernel = runs[places_.at(run_of(row))].kernels.emplace_back(kernel_of(row, index));
      if (seconds_ != nullptr && !seconds_->values[index]) untimed.push_back(kernel.name);
      if (std::binary_search(impossible_rows_.begin(), impossible_rows_.end(), index)) {
        kernel.batches.front().counts[impossible_topdown] = 1;
        impossible.push_back(kernel.name);
      }
    });
    values_.warn("missing_times", "some kernels have no time", std::move(untimed));
    if (!impossible.empty()) values_.warnings.push_back(impossible_topdown_warning(impossible));
    for (Run& run : runs) run.warnings = values_.warnings;
    for (const auto& [key, place] : places_) require_distinct_names(runs[place], key);
    return runs;
  }

 private:
  /// What identifies a run: its labels, and its cells in columns such as `run`.
  using RunKey = std::pair<Labels, std::vector<std::string>>;

  /// Calls `visit(row, index)` for each row but those of totals.
  template <class Visit>
  void for_each_row(Visit visit) const {
    std::size_t index = 0;
    body_.for_each_row([&](const csv::Row& row) {
      if (index < values_.rows) visit(row, index++);
    });
  }

  void warn_of_unread_columns() {
    std::vector<std::string> texts;
    std::vector<std::string> times;
    for (const Column& column : values_.columns) {
      if (column.is_text) texts.push_back(column.heading);
      const HeadingWords words{column.heading};
      if (column.is_unknown() && is_time_heading(words) &&
          words.has({"time", "runtime", "duration", "elapsed"}))
        times.push_back(column.heading);
    }
    values_.warn("ignored_columns", "columns without numbers are left out", std::move(texts));
    // Several times are those of several devices, for `place`.
    if (seconds_ != nullptr || inclusive_seconds_ != nullptr || times.size() != 1) return;
    values_.warn(
        "missing_times",
        "a column is the kernels' time only under a heading such as 'seconds' or 'time (ms)'",
        times);
  }

  /// Moves the features' values to the table that the kernels will share.
  void take_features() {
    for (Column& column : values_.columns) {
      if (column.meaning != Meaning::feature) continue;
      FeatureColumn& feature =
          features_->columns.emplace_back(FeatureColumn{column.name, std::move(column.values)});
      // A table doesn't say how many samples a value rests on, so they are taken to be enough.
      constexpr double enough = 1024;  // a power of two, so that no value is rounded
      if (find_builtin_set(set_name(column.name))->least_evidence > 1) feature.weight = enough;
    }
    std::sort(features_->columns.begin(), features_->columns.end(),
              [](const FeatureColumn& a, const FeatureColumn& b) { return a.name < b.name; });
    // Repeats are weighted by their time, as those of any other format are.
    if (seconds_ == nullptr) return;
    features_->weights.reserve(values_.rows);
    for (std::size_t row = 0; row < values_.rows; ++row) {
      const double seconds = seconds_->values[row].value_or(0);
      features_->weights.push_back(seconds > 0 ? seconds : 1);
    }
  }

  /// Returns the runs in order of their first rows, each with room for its kernels.
  std::vector<Run> empty_runs() {
    std::vector<std::size_t> sizes;
    for_each_row([&](const csv::Row& row, std::size_t) {
      const auto [place, is_new] = places_.emplace(run_of(row), sizes.size());
      if (is_new) sizes.push_back(0);
      ++sizes[place->second];
    });
    std::vector<Run> runs(sizes.size());
    for (const auto& [key, place] : places_) {
      runs[place].labels = key.first;
      runs[place].origin.metadata = metadata_;
      runs[place].kernels.reserve(sizes[place]);
    }
    return runs;
  }

  /// Returns a label's value. The label `size` is a number, so any digit grouping is removed from
  /// it.
  [[nodiscard]] std::string label_value(const Column& column, std::string_view cell) const {
    cell = csv::unguarded(cell);
    const bool is_plain = values_.mark == '.'
                              ? parse_number<double>(cell).has_value()
                              : cell.find_first_not_of(digits) == std::string_view::npos;
    const auto size =
        column.name == "size" && !is_plain ? parse_grouped(cell, values_.mark) : std::nullopt;
    return size ? fmt::format("{:.15g}", *size) : std::string{cell};
  }

  [[nodiscard]] RunKey run_of(const csv::Row& row) const {
    RunKey run;
    for (std::size_t i = 0; i < values_.columns.size(); ++i) {
      const Column& column = values_.columns[i];
      if (column.meaning == Meaning::run) run.second.emplace_back(row[i]);
      if (column.meaning == Meaning::label && !row[i].empty())
        run.first[column.name] = label_value(column, row[i]);
    }
    return run;
  }

  static double amount(const Column* column, std::size_t index) {
    const double value = column != nullptr ? column->values[index].value_or(0) : 0;
    if (value < 0) fail("'{}' is negative", column->heading);
    return value;
  }

  [[nodiscard]] Kernel kernel_of(const csv::Row& row, std::size_t index) const {
    if (row[body_.names()].empty()) throw Error{"the row has values, but no kernel's name"};
    Kernel kernel;
    kernel.name = csv::unguarded(row[body_.names()]);
    require_utf8(kernel.name);
    kernel.calls = amount(calls_, index);
    // A table has no nesting, so an inclusive time stands in for a missing column of self times.
    kernel.seconds = amount(seconds_ != nullptr ? seconds_ : inclusive_seconds_, index);
    kernel.inclusive_seconds = std::max(amount(inclusive_seconds_, index), kernel.seconds);
    kernel.batches = {{kernel.calls, kernel.seconds, {}, {features_, index}}};
    for (const Column* column : gpu_times_) {
      if (column->values[index]) kernel.batches[0].counts[column->name] = amount(column, index);
    }
    return kernel;
  }

  /// Throws, with the two lines, if the run has two rows for one kernel.
  void require_distinct_names(const Run& run, const RunKey& key) const {
    const std::string* name = repeated_name(run.kernels);
    if (name == nullptr) return;
    std::size_t first_line = 0;
    for_each_row([&](const csv::Row& row, std::size_t) {
      if (csv::unguarded(row[body_.names()]) != *name || run_of(row) != key) return;
      if (first_line != 0) {
        fail(
            "'{}' is in line {} too; tell repeats apart by a column 'run' and experiments by one "
            "such as 'label.size', or add up the rows of ranks",
            *name, first_line);
      }
      first_line = row.line;
    });
  }

  Body body_;
  Values values_;
  std::vector<std::size_t> impossible_rows_;  // those whose top-down shares were removed
  const Column* calls_ = nullptr;
  const Column* seconds_ = nullptr;
  const Column* inclusive_seconds_ = nullptr;
  std::vector<const Column*> gpu_times_;
  std::map<std::string, std::string> metadata_;
  std::shared_ptr<FeatureTable> features_ = std::make_shared<FeatureTable>();
  std::map<RunKey, std::size_t> places_;  // the index of each run
};

}  // namespace akin::detail::table
