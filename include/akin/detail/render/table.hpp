// Lays out tables and paragraphs of plain text for a terminal.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/support/printable.hpp>
#include <akin/model/error.hpp>

namespace akin::detail {

inline constexpr std::size_t page_width = 100;

/// Returns the width of a text in terminal columns. fmt knows which characters are wide, but
/// reveals that only by how much padding it adds.
inline std::size_t display_width(std::string_view text) {
  const std::size_t field_width = text.size() + 1;
  const std::size_t padding = fmt::format("{:<{}}", text, field_width).size() - text.size();
  return field_width - padding;
}

enum class Align { left, right };

class Table {
 public:
  void add_column(std::string_view heading, Align align) {
    columns_.push_back({align, 0, {}, {0}});
    set(columns_.back(), heading);
  }

  /// Fills the columns from the left. Columns beyond the given cells get `rest`.
  void add_row(const std::vector<std::string>& cells, std::string_view rest = {}) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      set(columns_[i], i < cells.size() ? std::string_view{cells[i]} : rest);
    }
  }

  /// Removes the columns from index `first` on that have nothing but "-" under their heading.
  void drop_empty_columns(std::ptrdiff_t first) {
    const auto is_empty = [](const Column& column) { return column.has_only_dashes(); };
    columns_.erase(std::remove_if(columns_.begin() + first, columns_.end(), is_empty),
                   columns_.end());
  }

  [[nodiscard]] std::string text() const { return block(1, columns_.size()); }

  /// Returns the table split into several that each fit the page, and each repeat the first column.
  [[nodiscard]] std::string folded_text() const {
    std::string blocks;
    for (std::size_t first = 1, last = 1; first < columns_.size(); first = last) {
      std::size_t width = columns_[0].width;
      do {
        width += gap + columns_[last++].width;
      } while (last < columns_.size() && width + gap + columns_[last].width <= page_width);
      if (first > 1) blocks += '\n';
      blocks += block(first, last);
    }
    return blocks;
  }

 private:
  static constexpr std::size_t gap = 2;
  static constexpr std::size_t widest_column = 60;

  struct Column {
    Align align;
    std::size_t width;
    std::string cells;               // all of them in one string, since a table may have millions
    std::vector<std::size_t> edges;  // where each cell starts, and where the last one ends
    // Most columns of a long table have no values, so dashes right under the heading are only
    // counted.
    std::size_t dashes = 0;

    [[nodiscard]] bool has_only_dashes() const { return edges.size() == 2; }
    [[nodiscard]] std::size_t rows() const { return edges.size() - 1 + dashes; }
    std::string_view operator[](std::size_t row) const {
      if (row > 0 && row <= dashes) return "-";
      if (row > 0) row -= dashes;
      return std::string_view{cells}.substr(edges[row], edges[row + 1] - edges[row]);
    }
  };

  /// Appends a cell to a column. A very long cell doesn't widen the column.
  static void set(Column& column, std::string_view cell) {
    if (cell == "-" && column.has_only_dashes()) {
      ++column.dashes;
    } else {
      column.cells += printable(cell);
      column.edges.push_back(column.cells.size());
    }
    const std::size_t width = display_width(column[column.rows() - 1]);
    if (width <= widest_column) column.width = std::max(column.width, width);
  }

  /// Writes column 0, followed by the columns from `first` up to `last`.
  [[nodiscard]] std::string block(std::size_t first, std::size_t last) const {
    std::string text;
    for (std::size_t row = 0; row < columns_[0].rows(); ++row) {
      std::size_t end = 0;
      for (std::size_t i = 0; i < last; i = std::max(i + 1, first)) {
        const Column& column = columns_[i];
        const std::string_view cell = column[row];
        const std::size_t width = display_width(cell);
        const std::size_t padding = column.width - std::min(width, column.width);
        end += column.width + gap;
        if (width > column.width && i + 1 < columns_.size()) {
          // The name of a C++ template may run to kilobytes. It stays whole, and the row continues
          // on the next line.
          text.append(cell).append(1, '\n').append(end, ' ');
        } else if (column.align == Align::right) {
          text.append(padding, ' ').append(cell).append(gap, ' ');
        } else {
          text.append(cell).append(padding + gap, ' ');
        }
      }
      text.erase(text.find_last_not_of(" \n") + 1);
      text += '\n';
    }
    return text;
  }

  std::vector<Column> columns_;
};

inline std::string warning_lines(const std::vector<Warning>& warnings) {
  std::string lines;
  for (const Warning& warning : warnings) lines += "warning: " + printable(warning.message) + '\n';
  return lines;
}

/// Appends a paragraph to a report, with an empty line before it.
inline void add_paragraph(std::string& report, std::string_view paragraph) {
  if (!report.empty() && !paragraph.empty()) report += '\n';
  report += paragraph;
}

/// Returns a table with left-aligned columns for `texts`, and then right-aligned ones for
/// `numbers`.
inline Table table_of(const std::vector<std::string>& texts,
                      const std::vector<std::string>& numbers) {
  Table table;
  for (const std::string& heading : texts) table.add_column(heading, Align::left);
  for (const std::string& heading : numbers) table.add_column(heading, Align::right);
  return table;
}

}  // namespace akin::detail
