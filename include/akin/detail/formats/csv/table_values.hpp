// Reads the numbers of a plain CSV file into its columns.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <limits>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_body.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/formats/csv/table_numbers.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::table {

class Values {
 public:
  explicit Values(const Body& body) : body_{body} {
    at_line(body.header().line, [&] { columns = columns_of(body); });
    at_line(body.units().line, [&] { require_seconds(); });
    survey();
    for (Column& column : columns) column.values.resize(column.is_numeric() ? rows : 0);
    std::size_t index = 0;
    body.for_each_row([&](const csv::Row& row) { read_row(row, index++); });
    drop_total();
    drop_row_numbers();
  }

  /// Adds a warning that lists some names, unless there are none.
  void warn(const char* code, const char* what, std::vector<std::string> names) {
    if (!names.empty())
      warnings.push_back({code, fmt::format("{}: {}", what, listed(std::move(names)))});
  }

  Columns columns;
  std::size_t rows = 0;  // the number of kernels' rows, without a last row of totals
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
    std::vector<std::string> notes = body_.for_each_row([&](const csv::Row& row) {
      check_width(row);
      ++rows;
      last_name_ = row[body_.names()];
      for (std::size_t i = 0; i < columns.size(); ++i) {
        if (!columns[i].is_numeric()) continue;
        finder.observe(row[i], row.line);
        if (contents[i] == Content::numbers || is_missing(row[i])) continue;
        contents[i] = is_number(row[i]) ? Content::numbers : Content::text;
      }
    });
    if (std::count(contents.begin(), contents.end(), Content::numbers) == 0)
      throw Error{no_numbers};
    mark = finder.get();
    std::vector<std::string> texts;
    for (std::size_t i = 0; i < columns.size(); ++i) {
      if (contents[i] == Content::text) texts.push_back(columns[i].heading);
      if (columns[i].is_numeric() && contents[i] != Content::numbers)
        columns[i].meaning = Meaning::none;
    }
    warn("ignored_rows", "comments and rows without values are left out", std::move(notes));
    warn("ignored_columns", "columns without numbers are left out", std::move(texts));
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

  void read_row(const csv::Row& row, std::size_t index) {
    for (std::size_t i = 0; i < columns.size(); ++i) {
      Column& column = columns[i];
      if (!column.is_numeric()) continue;
      column.values.set(index, number_in(row[i], column.heading, mark));
      if (ends_with(row[i], "%")) column.has_percent_signs = true;
    }
  }

  /// Removes a last row of totals. A kernel may be called "sum", so the name is not enough: some
  /// column must hold the sum of the rows above. The other columns may hold means.
  void drop_total() {
    const std::string name = lower_case(last_name_.substr(0, last_name_.find(':')));
    if (name != "total" && name != "totals" && name != "grand total" && name != "sum") return;
    if (rows < 3) return;
    bool has_sum = false;
    for (const Column& column : columns) {
      const std::optional<double> stated =
          column.is_numeric() ? column.values[rows - 1] : std::nullopt;
      if (!stated) continue;
      double sum = 0;
      double least = std::numeric_limits<double>::max();
      double most = std::numeric_limits<double>::lowest();
      for (std::size_t row = 0; row + 1 < rows; ++row) {
        const double value = column.values[row].value_or(0);
        sum += value;
        least = std::min(least, value);
        most = std::max(most, value);
      }
      const bool is_sum = std::abs(sum - *stated) <= 0.01 * std::max({std::abs(sum), most, -least});
      if (!is_sum && (*stated < least || *stated > most)) return;
      has_sum = has_sum || (is_sum && *stated != 0);
    }
    if (!has_sum) return;
    warn("ignored_rows", "the row of totals is left out", {last_name_});
    --rows;
    for (Column& column : columns) column.values.resize(column.is_numeric() ? rows : 0);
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
  std::string last_name_;
};

}  // namespace akin::detail::table
