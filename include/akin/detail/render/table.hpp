// Aligned text for a terminal.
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

/// In terminal columns. fmt knows the wide characters, but tells only by how much it pads.
inline std::size_t display_width(std::string_view text) {
  return 2 * text.size() - fmt::format("{:<{}}", text, text.size() + 1).size() + 1;
}

enum class Align { left, right };

class Table {
 public:
  void add_column(std::string_view heading, Align align) {
    columns_.push_back({align, 0, {}});
    set(columns_.back(), heading);
  }

  /// Fills the columns from the left; those that are left over stay empty.
  void add_row(const std::vector<std::string>& cells) {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      set(columns_[i], i < cells.size() ? std::string_view{cells[i]} : std::string_view{});
    }
  }

  [[nodiscard]] std::string text() const { return block(1, columns_.size()); }

  /// As several tables that each fit the page, and each start with the first column.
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
    std::vector<std::string> cells;
  };

  static void set(Column& column, std::string_view cell) {
    const std::size_t width = display_width(column.cells.emplace_back(printable(cell)));
    if (width <= widest_column) column.width = std::max(column.width, width);
  }

  [[nodiscard]] std::string block(std::size_t first, std::size_t last) const {
    std::string text;
    for (std::size_t row = 0; row < columns_[0].cells.size(); ++row) {
      std::size_t end = 0;
      for (std::size_t i = 0; i < last; i = std::max(i + 1, first)) {
        const Column& column = columns_[i];
        const std::string& cell = column.cells[row];
        const std::size_t width = display_width(cell);
        const std::size_t padding = column.width - std::min(width, column.width);
        end += column.width + gap;
        if (width > column.width && i + 1 < columns_.size()) {
          // A template's name may run to kilobytes. It stays whole, and the row goes on below it.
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

/// Puts an empty line between the paragraphs of a report.
inline void add_paragraph(std::string& report, std::string_view paragraph) {
  if (!report.empty() && !paragraph.empty()) report += '\n';
  report += paragraph;
}

/// A table whose first columns hold text, and the others numbers.
inline Table table_of(const std::vector<std::string>& texts,
                      const std::vector<std::string>& numbers) {
  Table table;
  for (const std::string& heading : texts) table.add_column(heading, Align::left);
  for (const std::string& heading : numbers) table.add_column(heading, Align::right);
  return table;
}

}  // namespace akin::detail
