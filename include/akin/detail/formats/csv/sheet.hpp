// Reads a CSV file whose columns are found by their headings, such as a table of timings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/csv/table_numbers.hpp>

namespace akin::detail::table {

/// It parses the text again for each pass, since parsed rows take many times the text's size. The
/// text must outlive it.
class Sheet {
 public:
  explicit Sheet(std::string_view text) : text_{text} {
    const auto separator = separator_of(text);
    if (!separator) fail("it is no table: {}", beginning_of(text));
    separator_ = *separator;
    constexpr std::size_t most_cells = 100'000;  // enough to find the header among
    std::vector<csv::Row> rows;
    std::size_t cells = 0;
    for_each_line([&](const csv::Row& row) {
      if (cells <= most_cells || rows.size() <= 2) rows.push_back(row);
      cells += row.cells.size();
    });
    const std::size_t usual = usual_width(rows);
    const auto header = std::find_if(rows.begin(), rows.end(),
                                     [&](const csv::Row& row) { return width_of(row) >= usual; });
    header_ = *header;
    limits::columns.check(width_of(header_));
    for (std::size_t i = 0; i < width_of(header_); ++i)
      plain_headings_.push_back(csv::plain_heading(header_[i]));
    for_each_line([&](const csv::Row& row) {
      if (is_in_body(row) && size_++ == 0) first_row_ = row;
    });
    if (size_ == 0) throw Error{"its table has a header, but no rows"};
  }

  [[nodiscard]] const csv::Row& header() const { return header_; }
  [[nodiscard]] const csv::Row& first_row() const { return first_row_; }
  /// Returns the number of rows under the header.
  [[nodiscard]] std::size_t size() const { return size_; }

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
    TableDecimalMark mark{separator_};
    for_each_line([&](const csv::Row& row) {
      if (!is_in_body(row)) return;
      for (const std::size_t i : numbers) mark.observe(row[i], row.line);
    });
    mark_ = mark.get();
    for_each_line([&](const csv::Row& row) {
      if (!is_in_body(row)) return;
      if (width_of(row) > width_of(header_))
        fail("it has {} cells, and the header {}", width_of(row), width_of(header_));
      visit(row);
    });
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
  /// Calls `visit(row)` for each row that is no comment, and adds the line number to any error.
  template <class Visit>
  void for_each_line(Visit visit) const {
    csv::for_each_row(text_, separator_, [&](csv::Row row) {
      for (std::string& cell : row.cells) cell = std::string{csv::without_blanks(cell)};
      if (!is_comment(row)) visit(row);
    });
  }

  /// The header is repeated where files were concatenated.
  [[nodiscard]] bool is_in_body(const csv::Row& row) const {
    return row.line > header_.line && row.cells != header_.cells;
  }

  std::string_view text_;
  char separator_ = ',';
  char mark_ = '.';
  csv::Row header_;
  std::vector<std::string> plain_headings_;
  csv::Row first_row_;
  std::size_t size_ = 0;
};

}  // namespace akin::detail::table
