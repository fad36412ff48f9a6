// Streams the rows of other tools' tables out of a file, and reads the numbers in their cells.
#pragma once

#include <algorithm>
#include <cstddef>
#include <cstdint>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_numbers.hpp>
#include <akin/detail/formats/tools/header.hpp>

namespace akin::detail::tools {

/// Each of several concatenated files may start with a byte-order mark.
inline std::string_view without_byte_order_mark(std::string_view line) {
  return starts_with(line, "\xEF\xBB\xBF") ? line.substr(3) : line;
}

inline std::size_t numbers_in(const csv::Row& row) {
  std::size_t numbers = 0;
  for (std::size_t i = 0; i < row.cells.size(); ++i) numbers += table::is_number(row[i]) ? 1U : 0U;
  return numbers;
}

/// Calls `begin(known_header)` for each header, and `visit(row)` for each row under it. Other lines
/// are taken for the program's output, except that a row with the wrong number of cells is an
/// error.
template <class Begin, class Visit>
void for_each_row(std::string_view text, const HeaderFinder& finder, Begin begin, Visit visit) {
  std::optional<KnownHeader> known;
  const auto read_line = [&](std::string_view line) {
    const csv::Row row = known ? csv::row_of(line, known->header.separator()) : csv::Row{};
    if (known && row.is_blank()) return;
    if (known && table::has_number(row)) {
      const std::size_t width = known->header.width();
      if (!row.is_cut && row.cells.size() >= width && table::width_of(row) <= width)
        return visit(row);
      const bool is_cut_short = text.empty() && row.cells.size() > 1;
      if (!is_cut_short && numbers_in(row) < 2) return;
      if (!known->table->remedy.empty()) return;
      if (row.is_cut) throw Error{"a quote opens here and never closes"};
      fail("the row has {} cells, and the header of {} has {}", row.cells.size(),
           known->table->tool, width);
    }
    if (auto next = finder.header_in(line)) {
      known = std::move(next);
      begin(*known);
    } else if (known && known->table->has_neighbours && table::width_of(row) > 2) {
      known.reset();
    } else if (known && table::width_of(row) > 2) {
      if (known->table->has_short_rows || row.cells.size() >= known->header.width()) visit(row);
    }
  };
  for (std::size_t number = 1; !text.empty(); ++number) {
    const std::string_view line = without_byte_order_mark(take_line(text));
    at_line(number, [&] { read_line(line); });
  }
}

/// Finds the decimal mark of a file's numbers, which is a comma if a spreadsheet or the tool's
/// locale made it so.
class MarkFinder {
 public:
  void observe(std::string_view cell, char separator) {
    if (mark_.get() || cell.find_first_of(".,") == std::string_view::npos) return;
    if (!table::is_number(cell)) return;
    mark_.observe(table::Numeral{cell}.text);
    // Programs that group thousands with points also separate cells with semicolons.
    const bool has_comma = cell.find(',') != std::string_view::npos;
    if (separator == ';' || (separator != ',' && has_comma)) doubtful_ = cell;
  }

  /// Throws if no number decides, and one of them could be read in both ways.
  [[nodiscard]] char mark() const {
    if (!mark_.get() && !doubtful_.empty()) {
      fail("'{}' may have decimals or thousands; read the tool's own output",
           doubtful_.substr(0, 40));
    }
    return mark_.get().value_or('.');
  }

 private:
  DecimalMark mark_;
  std::string doubtful_;
};

inline char decimal_mark_in(std::string_view text, const HeaderFinder& finder) {
  MarkFinder marks;
  char separator = ',';
  for_each_row(
      text, finder, [&](const KnownHeader& known) { separator = known.header.separator(); },
      [&](const csv::Row& row) {
        for (std::size_t i = 0; i < row.cells.size(); ++i) marks.observe(row[i], separator);
      });
  return marks.mark();
}

/// Returns a cell's number, or nothing if it is missing. Throws if it is negative or no number.
inline std::optional<double> amount_in(std::string_view cell, std::string_view heading, char mark) {
  const std::optional<double> value = table::number_in(cell, heading, mark);
  if (value && *value < 0) fail("'{}' is {}, but can't be negative", heading, *value);
  return value;
}

/// The cells of one row, as numbers and times.
struct Cells {
  const Header& header;
  const csv::Row& row;
  char mark;

  [[nodiscard]] std::optional<double> amount(std::size_t column) const {
    return amount_in(row[column], header[column], mark);
  }

  [[nodiscard]] double required(std::size_t column) const {
    if (const auto value = amount(column)) return *value;
    fail("'{}' is missing", header[column]);
  }

  /// Returns the time between two stamps, in their unit. Stamps may have more digits than a double
  /// holds, so whole numbers are subtracted as such.
  [[nodiscard]] double elapsed(std::size_t start, std::size_t end) const {
    const auto first = parse_number<std::uint64_t>(row[start]);
    const auto last = parse_number<std::uint64_t>(row[end]);
    if (first && last && *last >= *first) return static_cast<double>(*last - *first);
    if (row[end].find_first_of("eE") != std::string_view::npos && table::is_number(row[end]))
      fail("the stamp '{}' has lost its digits; read the tool's own output", row[end]);
    const double difference = required(end) - required(start);
    if (difference < 0 || (first && last)) fail("'{}' is before '{}'", header[end], header[start]);
    return difference;
  }
};

}  // namespace akin::detail::tools
