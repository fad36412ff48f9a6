// Parses the syntax of CSV, for every format that is based on it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/support/csv_cell.hpp>
#include <akin/detail/support/read_file.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/error.hpp>

namespace akin::detail::csv {

inline constexpr std::string_view separators = ",;\t";

struct Row {
  std::vector<std::string> cells;
  bool is_cut = false;  // the text ends inside the quotes of the last cell
  std::size_t line = 0;

  /// Returns a cell. Rows may be ragged, so a cell beyond the end is empty.
  [[nodiscard]] std::string_view operator[](std::size_t column) const {
    return column < cells.size() ? std::string_view{cells[column]} : std::string_view{};
  }

  [[nodiscard]] bool is_blank() const {
    return std::all_of(cells.begin(), cells.end(), [](const auto& cell) { return cell.empty(); });
  }
};

/// Moves the rest of a quoted cell from `text` to `cell`, and consumes the closing quote. Returns
/// false if there is no closing quote.
inline bool take_quoted(std::string_view& text, std::string& cell) {
  for (;;) {
    const std::size_t quote = text.find('"');
    cell += text.substr(0, quote);
    text.remove_prefix(quote == std::string_view::npos ? text.size() : quote + 1);
    if (quote == std::string_view::npos) return false;
    if (!starts_with(text, "\"")) return true;
    cell += '"';
    text.remove_prefix(1);
  }
}

/// Consumes one row of `text`, up to but not including its line break. Blanks around a cell are
/// dropped unless they are quoted.
inline Row take_row(std::string_view& text, char separator) {
  const auto ends_cell = [=](char c) { return c == separator || c == '\r' || c == '\n'; };
  for (Row row;; text.remove_prefix(1)) {
    std::string& cell = row.cells.emplace_back();
    limits::cells_in_line.check(row.cells.size());
    while (starts_with(text, " ")) text.remove_prefix(1);
    if (starts_with(text, "\"")) {
      text.remove_prefix(1);
      row.is_cut = !take_quoted(text, cell);
    }
    const auto length =
        static_cast<std::size_t>(std::find_if(text.begin(), text.end(), ends_cell) - text.begin());
    cell += without_blanks(text.substr(0, length));
    text.remove_prefix(length);
    if (text.empty() || text.front() != separator) return row;
  }
}

inline Row row_of(std::string_view line, char separator) { return take_row(line, separator); }

/// Calls `visit(row)` for each row that isn't blank, and adds the line number to any error.
template <class Visit>
void for_each_row(std::string_view text, char separator, Visit visit) {
  std::size_t rows = 0;
  std::size_t cells = 0;
  for (std::size_t line = 1; !text.empty(); ++line) {
    const std::string_view before = text;
    at_line(line, [&] {
      Row row = take_row(text, separator);
      row.line = line;
      if (row.is_cut) throw Error{"a quote opens here and never closes"};
      if (row.is_blank()) return;
      limits::rows.check(rows);  // before the increment, since the header doesn't count
      ++rows;
      cells += row.cells.size();
      limits::cells.check(cells);
      visit(std::move(row));
    });
    line += static_cast<std::size_t>(std::count(before.begin(), before.end() - text.size(), '\n'));
    take_line(text);
  }
}

/// Normalises a heading for comparison: lower case, with one blank for each run of blanks and
/// underscores.
inline std::string plain_heading(std::string_view cell) {
  std::string heading = lower_case(without_blanks(cell));
  for (std::size_t at = 0; (at = heading.find("\u00a0", at)) != std::string::npos;)
    heading.replace(at, 2, " ");
  std::replace(heading.begin(), heading.end(), '_', ' ');
  const auto are_blanks = [](char a, char b) { return a == ' ' && b == ' '; };
  heading.erase(std::unique(heading.begin(), heading.end(), are_blanks), heading.end());
  return heading;
}

inline bool is_heading_of_names(std::string_view cell) {
  const std::string heading = plain_heading(cell);
  return heading == "kernel" || heading == "name" || heading == "kernel name";
}

}  // namespace akin::detail::csv
