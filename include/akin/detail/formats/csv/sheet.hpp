// Reads a CSV file whose columns are found by their headings, such as a table of timings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_numbers.hpp>

namespace akin::detail::table {

class Sheet {
 public:
  explicit Sheet(std::string_view text) {
    const auto separator = separator_of(text);
    if (!separator) fail("it is no table: {}", beginning_of(text));
    separator_ = *separator;
    csv::for_each_row(text, separator_, [&](csv::Row row) {
      for (std::string& cell : row.cells) cell = std::string{csv::without_blanks(cell)};
      if (!is_comment(row)) rows_.push_back(std::move(row));
    });
    const std::size_t usual = usual_width(rows_);
    const auto header = std::find_if(rows_.begin(), rows_.end(),
                                     [&](const csv::Row& row) { return width_of(row) >= usual; });
    header_ = *header;
    limits::columns.check(width_of(header_));
    for (std::size_t i = 0; i < width_of(header_); ++i)
      plain_headings_.push_back(csv::plain_heading(header_[i]));
    rows_.erase(rows_.begin(), header + 1);
    const auto is_header = [&](const csv::Row& row) { return row.cells == header_.cells; };
    rows_.erase(std::remove_if(rows_.begin(), rows_.end(), is_header), rows_.end());
    if (rows_.empty()) throw Error{"its table has a header, but no rows"};
  }

  [[nodiscard]] const csv::Row& header() const { return header_; }
  [[nodiscard]] const csv::Row& first_row() const { return rows_.front(); }

  /// Returns the column with this heading, if there is one. Pass false for `in_any_case` where
  /// letter case matters, as between `n1` and `N1`.
  [[nodiscard]] std::optional<std::size_t> find(std::string_view heading,
                                                bool in_any_case = true) const {
    std::optional<std::size_t> found;
    const std::string plain = csv::plain_heading(heading);
    for (std::size_t i = 0; i < plain_headings_.size(); ++i) {
      if (in_any_case ? plain_headings_[i] != plain : header_[i] != heading) continue;
      if (found) fail("line {}: two columns are headed '{}'", header_.line, heading);
      found = i;
    }
    return found;
  }

  [[nodiscard]] std::size_t column(std::string_view heading, bool in_any_case = true) const {
    if (const auto found = find(heading, in_any_case)) return *found;
    fail("line {}: the header has no column '{}'", header_.line, heading);
  }

  /// Calls `visit(row)` for each row, and adds the line number to any error. `numbers` lists the
  /// numeric columns, from which the decimal mark is inferred.
  template <class Visit>
  void for_each_row(const std::vector<std::size_t>& numbers, Visit visit) {
    mark_ = decimal_mark_of(rows_, numbers, separator_);
    for (const csv::Row& row : rows_) {
      at_line(row.line, [&] {
        if (width_of(row) > width_of(header_))
          fail("it has {} cells, and the header {}", width_of(row), width_of(header_));
        visit(row);
      });
    }
  }

  /// Returns a cell's text. Throws if the cell is empty.
  [[nodiscard]] std::string text(const csv::Row& row, std::size_t column) const {
    if (row[column].empty()) fail("'{}' is missing", header_[column]);
    return std::string{csv::unguarded(row[column])};
  }

  /// Returns a cell's number. Throws unless it is positive; `whose` names the row's subject in the
  /// message.
  [[nodiscard]] double positive(const csv::Row& row, std::size_t column,
                                std::string_view whose) const {
    const auto value = number_in(row[column], header_[column], mark_);
    if (!value) fail("'{}' of {} is missing", header_[column], whose);
    if (*value < 1 / largest_value)
      fail("'{}' of {} is {}, but must be positive", header_[column], whose, row[column]);
    return *value;
  }

 private:
  char separator_ = ',';
  char mark_ = '.';
  csv::Row header_;
  std::vector<std::string> plain_headings_;
  std::vector<csv::Row> rows_;
};

}  // namespace akin::detail::table
