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

/// Finds a table's decimal mark, from the first number that can be read in only one way.
class TableDecimalMark {
 public:
  // Programs that group thousands with points also separate cells with semicolons.
  explicit TableDecimalMark(char separator) : doubtful_marks_{separator == ';' ? ",." : ","} {}

  void observe(std::string_view cell, std::size_t line) {
    if (mark_.get() || cell.find_first_of(",.") == std::string_view::npos || !is_number(cell))
      return;
    mark_.observe(Numeral{cell}.text);
    if (!doubtful_.empty() || cell.find_first_of(doubtful_marks_) == std::string_view::npos) return;
    doubtful_ = cell;
    doubtful_line_ = line;
  }

  /// Throws if no number showed the mark, and some number is ambiguous.
  [[nodiscard]] char get() const {
    if (!mark_.get() && !doubtful_.empty()) {
      fail(
          "line {}: '{}' may have decimals or thousands; write it without groups, or with four "
          "decimals",
          doubtful_line_, doubtful_);
    }
    return mark_.get().value_or('.');
  }

 private:
  const char* doubtful_marks_;
  DecimalMark mark_;
  std::string doubtful_;  // the first ambiguous number
  std::size_t doubtful_line_ = 0;
};

/// Returns the decimal mark of these columns, and throws if it is ambiguous.
inline char decimal_mark_of(const std::vector<csv::Row>& rows,
                            const std::vector<std::size_t>& columns, char separator) {
  TableDecimalMark mark{separator};
  for (const csv::Row& row : rows) {
    for (const std::size_t i : columns) mark.observe(row[i], row.line);
  }
  return mark.get();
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
