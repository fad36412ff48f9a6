// Finds the table in a plain CSV file: its separator, its header, and its column of kernel names.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/formats/numbers.hpp>

namespace akin::detail::table {

inline constexpr const char* no_numbers =
    "its table has no column of numbers beside the kernels' names";

/// Returns whether the cell is empty, or is one of the usual ways to write a missing value.
inline bool is_missing(std::string_view cell) {
  if (cell.empty()) return true;
  if (digits.find(cell.back()) != std::string_view::npos) return false;
  const std::string word = lower_case(cell);
  for (const char* known : {"nan", "-nan", "na", "n/a", "n.a.", "<na>", "null", "none", "nil", "-",
                            "--", "?", "\u2013", "\u2014", "#n/a", "#div/0!", "#num!", "#value!"}) {
    if (word == known) return true;
  }
  return false;
}

/// A cell's text without its percent sign, and with a hyphen for a Unicode minus sign.
struct Numeral {
  explicit Numeral(std::string_view cell) {
    constexpr std::string_view minus = "\u2212";
    cell = csv::without_blanks(cell);
    is_percentage = ends_with(cell, "%");
    if (is_percentage) cell = csv::without_blanks(cell.substr(0, cell.size() - 1));
    text =
        starts_with(cell, minus) ? "-" + std::string{cell.substr(minus.size())} : std::string{cell};
  }

  bool is_percentage;
  std::string text;
};

inline bool is_number(std::string_view cell) {
  const std::string text = Numeral{cell}.text;
  return !is_missing(cell) && (parse_grouped(text, '.') || parse_grouped(text, ','));
}

inline bool is_text(std::string_view cell) { return !is_missing(cell) && !is_number(cell); }

/// Returns the number of cells up to the last one that isn't empty.
inline std::size_t width_of(const csv::Row& row) {
  std::size_t width = row.cells.size();
  while (width > 0 && row[width - 1].empty()) --width;
  return width;
}

inline bool has_number(const csv::Row& row) {
  return std::any_of(row.cells.begin(), row.cells.end(), is_number);
}

/// Returns the first column with a heading such as "kernel" or "name". It ignores the `#` that
/// NumPy puts before a header.
inline std::optional<std::size_t> find_name_heading(const csv::Row& row) {
  for (std::size_t i = 0; i < row.cells.size(); ++i) {
    if (csv::is_heading_of_names(row[i].substr(starts_with(row[i], "#") ? 1 : 0))) return i;
  }
  return std::nullopt;
}

/// A row that starts with `#` is a comment, unless it is the header or has a name such as "#1".
inline bool is_comment(const csv::Row& row) {
  return starts_with(row[0], "#") && row[0].find_first_of(digits) != 1 && !find_name_heading(row);
}

/// Returns the separator that gives the same number of cells to most of the first rows, or nothing
/// if the text is not a table. Decimal commas also give regular rows, so the comma loses a tie.
inline std::optional<char> separator_of(std::string_view text) {
  constexpr int rows_seen = 100;
  std::optional<char> best;
  int most = 0;
  for (const char separator : {'\t', ';', '|', ','}) {
    std::map<std::size_t, int> rows_by_width;
    std::string_view rest = text;
    for (int i = 0; i < rows_seen && !rest.empty(); ++i, take_line(rest)) {
      const csv::Row row = csv::take_row(rest, separator);
      if (width_of(row) < 2 || is_comment(row)) continue;
      const int rows_of_this_width = ++rows_by_width[row.cells.size()];
      if (rows_of_this_width <= most) continue;
      most = rows_of_this_width;
      best = separator;
    }
  }
  return best;
}

/// Returns the most common width among the rows, other than 1. In a tie, the larger wins.
inline std::size_t usual_width(const std::vector<csv::Row>& rows) {
  std::map<std::size_t, std::size_t> rows_by_width;
  for (const csv::Row& row : rows) ++rows_by_width[width_of(row)];
  rows_by_width.erase(1);
  if (rows_by_width.empty()) throw Error{"its table has only one column"};
  const auto is_rarer = [](const auto& a, const auto& b) { return a.second <= b.second; };
  return std::max_element(rows_by_width.begin(), rows_by_width.end(), is_rarer)->first;
}

/// Returns the index of the header: the row with a heading such as "kernel", or else the last row
/// of headings above the first numbers.
inline std::size_t header_among(const std::vector<csv::Row>& rows) {
  const std::size_t usual = usual_width(rows);
  for (std::size_t i = 0; i < rows.size(); ++i) {
    if (find_name_heading(rows[i]) && width_of(rows[i]) >= usual && !has_number(rows[i])) return i;
  }
  std::optional<std::size_t> header;
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const csv::Row& row = rows[i];
    const auto texts = std::count_if(row.cells.begin() + 1, row.cells.end(), is_text);
    const auto numbers = std::count_if(row.cells.begin() + 1, row.cells.end(), is_number);
    if (header && numbers > 0) return *header;
    const bool is_title = width_of(row) < usual;
    const bool is_all_headings = !row[0].empty() && static_cast<std::size_t>(texts) + 1 >= usual;
    if (is_title || (header && !is_all_headings)) continue;
    if (csv::is_heading_of_names(row[0])) return i;
    if (!header && texts < numbers && !row[0].empty()) {
      fail("line {} has numbers, but no header with as many cells stands above it", row.line);
    }
    header = i;
  }
  throw Error{rows.size() == 1 ? "its table has a header, but no kernels" : no_numbers};
}

/// Returns whether the row gives the columns' units. That is judged by its name cell, since any
/// other row without numbers is a kernel with invalid values.
inline bool holds_units(const csv::Row& row, std::size_t names) {
  const std::string name = lower_case(row[names]);
  return !has_number(row) && (is_missing(name) || name == "unit" || name == "units" ||
                              starts_with(name, "[") || starts_with(name, "("));
}

}  // namespace akin::detail::table
