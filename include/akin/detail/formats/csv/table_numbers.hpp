// The numbers in a table's cells, with the decimal mark that the whole file uses.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_layout.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::table {

/// From the first number in these columns that can be read only one way.
inline char decimal_mark_of(const std::vector<csv::Row>& rows,
                            const std::vector<std::size_t>& columns, char separator) {
  DecimalMark mark;
  const csv::Row* doubtful_row = nullptr;
  std::string_view doubtful;
  for (const csv::Row& row : rows) {
    for (const std::size_t i : columns) {
      if (mark.get() || !is_number(row[i])) continue;
      mark.observe(Numeral{row[i]}.text);
      // Programs that write points as thousands also separate with semicolons.
      const char* marks = separator == ';' ? ",." : ",";
      if (doubtful_row != nullptr || row[i].find_first_of(marks) == std::string_view::npos)
        continue;
      std::tie(doubtful_row, doubtful) = std::pair{&row, row[i]};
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

/// Nothing if the cell says that its value is missing.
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
