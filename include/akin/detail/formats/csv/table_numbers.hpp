// Parses the numbers in a table's cells, with one decimal mark for the whole file.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/csv/table_layout.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::table {

/// Returns the decimal mark of the first number in these columns that can be read in only one way.
/// Throws if there is none, and some number is ambiguous.
inline char decimal_mark_of(const std::vector<csv::Row>& rows,
                            const std::vector<std::size_t>& columns, char separator) {
  DecimalMark mark;
  const csv::Row* doubtful_row = nullptr;
  std::string_view doubtful;
  for (const csv::Row& row : rows) {
    for (const std::size_t i : columns) {
      if (mark.get() || !is_number(row[i])) continue;
      mark.observe(Numeral{row[i]}.text);
      // Programs that group thousands with points also separate cells with semicolons.
      const char* marks = separator == ';' ? ",." : ",";
      if (doubtful_row != nullptr || row[i].find_first_of(marks) == std::string_view::npos)
        continue;
      doubtful_row = &row;
      doubtful = row[i];
    }
  }
  if (!mark.get() && doubtful_row != nullptr) {
    fail(
        "line {}: '{}' may have decimals or thousands; write it without groups, or with four "
        "decimals",
        doubtful_row->line, doubtful);
  }
  return mark.get().value_or('.');
}

/// Returns a cell's number, or nothing if the cell marks a missing value. Throws for any other
/// text.
inline std::optional<double> number_in(std::string_view cell, std::string_view heading, char mark) {
  if (is_missing(cell)) return std::nullopt;
  auto value = mark == '.' ? parse_number<double>(cell) : std::nullopt;
  if (!value) {
    const Numeral numeral{cell};
    value = parse_grouped(numeral.text, mark);
    if (value && numeral.is_percentage) *value /= 100;
  }
  if (value && is_finite(*value) && std::abs(*value) <= largest_value) return value;
  std::string kind;
  if (value) kind = " up to 1e30";
  if (!value && is_number(cell)) kind = fmt::format(" with the file's decimal mark, '{}'", mark);
  fail("'{}' under '{}' is no number{}", cell.substr(0, 40), heading, kind);
}

}  // namespace akin::detail::table
