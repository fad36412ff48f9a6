// The rows of a plain CSV file that hold kernels, without the titles, notes and units around them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_headings.hpp>
#include <akin/detail/formats/csv/table_names.hpp>

namespace akin::detail::table {

/// It parses the text again for each pass, since parsed rows take many times the text's size. The
/// text must outlive it.
class Body {
 public:
  Body(std::string_view text, char separator) : text_{text}, separator_{separator} {
    std::vector<csv::Row> rows = first_rows();
    const auto header = rows.begin() + static_cast<std::ptrdiff_t>(header_among(rows));
    header_ = *header;
    if (starts_with(header_[0], "#") && header_[0] != "#") header_.cells[0].erase(0, 1);
    written_header_ = header_;
    last_heading_line_ = header_.line;
    rows.erase(rows.begin(), header + 1);
    join_pairs(header_);
    take_second_level(rows);
    const auto is_other = [&](const csv::Row& row) { return is_note(row) || is_header(row); };
    rows.erase(std::remove_if(rows.begin(), rows.end(), is_other), rows.end());
    if (rows.empty()) throw Error{"its table has a header, but no kernels"};
    names_ = column_of_names(header_, rows);
    require_row_per_kernel(header_, rows, names_);
    if (!holds_units(rows.front(), names_)) return;
    units_ = rows.front();
    last_heading_line_ = units_.line;
  }

  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] const csv::Row& header() const { return header_; }
  /// Returns the row of units under the header, which is blank if there is none.
  [[nodiscard]] const csv::Row& units() const { return units_; }
  /// Returns the index of the column of kernel names.
  [[nodiscard]] std::size_t names() const { return names_; }

  /// Calls `visit(row)` for each kernel's row, and adds the line number to any error. `notes`
  /// receives the first cell of each note, and of each row of numbers that is commented out.
  template <class Visit>
  void for_each_row(Visit visit, std::vector<std::string>* notes = nullptr) const {
    csv::for_each_row(text_, separator_, [&](const csv::Row& row) {
      const bool is_above = row.line <= last_heading_line_;
      if (is_comment(row) ? has_number(row) : !is_above && is_note(row)) {
        if (notes != nullptr) notes->emplace_back(row[0]);
      } else if (!is_comment(row) && !is_above && !is_header(row)) {
        visit(row);
      }
    });
  }

 private:
  /// Returns enough rows to find the header among.
  [[nodiscard]] std::vector<csv::Row> first_rows() const {
    constexpr std::size_t most_cells = 100'000;
    std::vector<csv::Row> rows;
    std::size_t cells = 0;
    csv::for_each_row(text_, separator_, [&](csv::Row row) {
      if (is_comment(row) || (cells > most_cells && rows.size() > 2)) return;
      cells += row.cells.size();
      rows.push_back(std::move(row));
    });
    return rows;
  }

  /// Moves a second level of headings from the rows to the header. Under that, pandas heads the
  /// kernels' names in a third row.
  void take_second_level(std::vector<csv::Row>& rows) {
    if (rows.empty() || !rows[0][0].empty() || has_number(rows[0]) ||
        !is_second_level(header_, rows[0]))
      return;
    add_second_level(header_, rows[0]);
    const bool has_third = rows.size() > 1 && header_[0].empty() && width_of(rows[1]) == 1;
    if (has_third) header_.cells[0] = rows[1][0];
    last_heading_line_ = rows[has_third ? 1 : 0].line;
    rows.erase(rows.begin(), rows.begin() + (has_third ? 2 : 1));
  }

  /// A whole row with a single word in its first cell is a kernel whose values are missing.
  [[nodiscard]] bool is_note(const csv::Row& row) const {
    if (row.cells.size() < width_of(header_)) return width_of(row) == 1 || !has_number(row);
    const bool is_name = csv::is_heading_of_names(header_[0]) &&
                         row[0].find_first_of(" :`") == std::string_view::npos;
    return width_of(row) == 1 && !is_name;
  }

  /// The header is repeated where files were concatenated.
  [[nodiscard]] bool is_header(const csv::Row& row) const {
    const auto is_like = [](const std::string& a, const std::string& b) {
      return csv::plain_heading(a) == csv::plain_heading(b);
    };
    return std::equal(row.cells.begin(), row.cells.end(), written_header_.cells.begin(),
                      written_header_.cells.end(), is_like);
  }

  std::string_view text_;
  char separator_;
  csv::Row header_;
  csv::Row written_header_;  // before its levels were joined
  csv::Row units_;
  std::size_t last_heading_line_ = 0;
  std::size_t names_ = 0;
};

}  // namespace akin::detail::table
