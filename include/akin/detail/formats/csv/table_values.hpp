// Reads the numbers of a plain CSV file into its columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_body.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/formats/csv/table_numbers.hpp>
#include <akin/detail/formats/csv/table_summaries.hpp>
#include <akin/detail/formats/csv/table_times.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::table {

class Values {
 public:
  explicit Values(const Body& body) : body_{body} {
    at_line(body.header().line, [&] { columns = columns_of(body); });
    at_line(body.units().line, [&] { require_seconds(); });
    for (const Column& column : columns)
      are_times_.push_back(is_time_heading(HeadingWords{column.heading}));
    survey();
    for (Column& column : columns) column.values.resize(column.is_numeric() ? rows : 0);
    std::size_t index = 0;
    body.for_each_row([&](const csv::Row& row) { read_row(row, index++); });
    drop_summaries();
    drop_row_numbers();
  }

  /// Adds a warning that lists some names, unless there are none.
  void warn(const char* code, const char* what, std::vector<std::string> names) {
    if (!names.empty())
      warnings.push_back({code, fmt::format("{}: {}", what, listed(std::move(names)))});
  }

  Columns columns;
  std::size_t rows = 0;  // the number of kernels' rows, without the rows of totals
  char mark = '.';       // the decimal mark
  std::vector<Warning> warnings;

 private:
  /// Throws if the row of units contradicts a heading that says "seconds".
  void require_seconds() const {
    for (const Column& column : columns) {
      if (column.meaning != Meaning::seconds && column.meaning != Meaning::inclusive_seconds)
        continue;
      if (!column.unit.empty() && nanoseconds_in(column.unit) != 1e9)
        fail("'{}' is in '{}', but must be in seconds", column.heading, column.unit);
    }
  }

  /// Counts the rows, and finds the decimal mark and the columns that have text and no numbers.
  void survey() {
    enum class Content { nothing, text, numbers };
    std::vector<Content> contents(columns.size(), Content::nothing);
    TableDecimalMark finder{body_.separator()};
    const auto visit = [&](const csv::Row& row) {
      check_width(row);
      ++rows;
      note_name(row[body_.names()]);
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i].is_numeric()) continue;
        const std::string_view cell = number_and_unit(row, i).first;
        finder.observe(cell, row.line);
        if (contents[i] == Content::numbers || is_missing(cell)) continue;
        contents[i] = is_number(cell) ? Content::numbers : Content::text;
      }
    };
    std::vector<std::string> notes;
    body_.for_each_row(visit, &notes);
    if (std::count(contents.begin(), contents.end(), Content::numbers) == 0)
      throw Error{no_numbers};
    mark = finder.get();
    for (std::size_t i = 0; i < columns.size(); ++i) {
      columns[i].is_text = contents[i] == Content::text;
      if (columns[i].is_numeric() && contents[i] != Content::numbers)
        columns[i].meaning = Meaning::none;
    }
    warn("ignored_rows", "comments and rows without values are left out", std::move(notes));
  }

  void check_width(const csv::Row& row) const {
    if (row.cells.size() > columns.size() && width_of(row) > columns.size()) {
      fail("the row has {} cells, and the header {}; put a name or a number with '{}' in quotes",
           width_of(row), columns.size(), body_.separator());
    }
    if (row.cells.size() < columns.size()) {
      fail("the row has {} of {} cells; leave the cell of a missing value empty", row.cells.size(),
           columns.size());
    }
    for (std::size_t i = body_.names() + 1; i < columns.size(); ++i) {
      if (columns[i].heading.empty() && is_number(row[i]))
        fail("column {} has numbers, but no heading", i + 1);
    }
  }

  /// Splits a time such as "12 ms" into its number and its unit in nanoseconds.
  [[nodiscard]] std::pair<std::string_view, std::optional<double>> number_and_unit(
      const csv::Row& row, std::size_t column) const {
    const std::string_view cell = row[column];
    const std::size_t end = are_times_[column] ? cell.find_last_of(digits) + 1 : 0;
    if (end == 0 || end == cell.size()) return {cell, std::nullopt};
    const auto nanoseconds = nanoseconds_in(trimmed(cell.substr(end)));
    return {nanoseconds ? cell.substr(0, end) : cell, nanoseconds};
  }

  /// Returns the column's unit in nanoseconds, and makes that the second if it has none.
  static double unit_for_cells(Column& column) {
    const std::optional<double> nanoseconds = TimeHeading{column}.nanoseconds;
    if (!nanoseconds) column.unit = "s";
    return nanoseconds.value_or(1e9);
  }

  void read_row(const csv::Row& row, std::size_t index) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      Column& column = columns[i];
      if (!column.is_numeric()) continue;
      const auto [cell, nanoseconds] = number_and_unit(row, i);
      std::optional<double> value = number_in(cell, column.heading, mark);
      if (value && nanoseconds) *value *= *nanoseconds / unit_for_cells(column);
      column.values.set(index, value);
      if (ends_with(row[i], "%")) column.has_percent_signs = true;
    }
  }

  void drop_summaries() {
    const std::size_t summaries = count_summaries(columns, rows, last_names_);
    warn("ignored_rows", "rows of totals and averages are left out",
         {last_names_.end() - static_cast<std::ptrdiff_t>(summaries), last_names_.end()});
    rows -= summaries;
    for (Column& column : columns) column.values.resize(column.is_numeric() ? rows : 0);
  }

  /// Keeps the names of the last few rows, as long as they sound like those of summaries.
  void note_name(std::string_view name) {
    constexpr std::size_t most_summaries = 10;
    if (summary_name(name) == SummaryName::none) return last_names_.clear();
    if (last_names_.size() == most_summaries) last_names_.erase(last_names_.begin());
    last_names_.emplace_back(name);
  }

  /// Removes a column before the kernels' names that counts the rows, whatever its heading.
  void drop_row_numbers() {
    for (std::size_t i = 0; i < body_.names(); ++i) {
      Column& column = columns[i];
      if (!column.is_unknown() || rows < 3) continue;
      const double first = column.values[0].value_or(0);
      std::size_t row = 0;
      while (row < rows && column.values[row] == first + static_cast<double>(row)) ++row;
      if (row < rows) continue;
      column.meaning = Meaning::none;
      warn("ignored_columns", "row numbers are left out", {column.heading});
    }
  }

  const Body& body_;
  std::vector<bool> are_times_;  // by column
  std::vector<std::string> last_names_;
};

}  // namespace akin::detail::table
