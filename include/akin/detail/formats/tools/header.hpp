// Recognises the header of another tool's table, and finds its columns.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/formats/tools/description.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail::tools {

/// The index of a column that the table lacks. A row's cell in it is empty.
inline constexpr std::size_t no_column = static_cast<std::size_t>(-1);

/// Returns whether `test` holds for one of the heading's spellings, in plain form.
template <class Test>
bool any_spelling(Heading heading, Test test) {
  while (!heading.empty()) {
    const std::string_view spelling = heading.substr(0, heading.find('|'));
    if (test(csv::plain_heading(spelling))) return true;
    heading.remove_prefix(std::min(spelling.size() + 1, heading.size()));
  }
  return false;
}

class Header {
 public:
  Header(csv::Row row, char separator) : row_{std::move(row)}, separator_{separator} {
    for (std::size_t i = 0; i < row_.cells.size(); ++i) {
      std::string_view words = row_[i];
      const std::size_t bracket = words.find_last_of("([");
      std::optional<double> unit;
      if (bracket != std::string_view::npos && (ends_with(words, ")") || ends_with(words, "]")))
        unit = nanoseconds_in(words.substr(bracket + 1, words.size() - bracket - 2));
      if (unit) words = words.substr(0, bracket);
      columns_.push_back({csv::plain_heading(words), unit});
    }
    while (!columns_.empty() && columns_.back().heading.empty()) columns_.pop_back();
  }

  [[nodiscard]] const csv::Row& row() const { return row_; }
  [[nodiscard]] char separator() const { return separator_; }
  [[nodiscard]] std::size_t width() const { return columns_.size(); }
  [[nodiscard]] std::string_view operator[](std::size_t column) const { return row_[column]; }

  /// Returns the column with the first of the heading's spellings that occurs, or `no_column`.
  [[nodiscard]] std::size_t find(Heading heading) const {
    std::size_t found = no_column;
    any_spelling(heading, [&](const std::string& spelling) {
      for (std::size_t i = 0; i < columns_.size() && found == no_column; ++i) {
        if (columns_[i].heading == spelling) found = i;
      }
      return found != no_column;
    });
    return found;
  }

  /// Returns the unit that a column's heading gives, in nanoseconds.
  [[nodiscard]] std::optional<double> unit(std::size_t column) const {
    return column < columns_.size() ? columns_[column].unit : std::nullopt;
  }

  [[nodiscard]] bool has_all(const std::vector<Heading>& headings) const {
    return std::all_of(headings.begin(), headings.end(),
                       [&](Heading heading) { return find(heading) != no_column; });
  }

 private:
  struct Column {
    std::string heading;
    std::optional<double> unit;
  };

  csv::Row row_;
  char separator_;
  std::vector<Column> columns_;
};

/// A header in a file, and the description that it matches.
struct KnownHeader {
  const ToolTable* table;
  Header header;
};

/// Finds headers among the lines of a file.
class HeaderFinder {
 public:
  /// `tables` must outlive the finder. A header belongs to the first of them that it matches.
  explicit HeaderFinder(const std::vector<ToolTable>& tables) : tables_{tables} {
    for (const ToolTable& table : tables) {
      any_spelling(table.marks.front(), [&](std::string spelling) {
        first_marks_.push_back(std::move(spelling));
        return false;
      });
    }
  }

  [[nodiscard]] std::optional<KnownHeader> header_in(std::string_view line) const {
    constexpr std::size_t longest_header = 50'000;
    if (line.size() > longest_header) return std::nullopt;
    const std::string plain = csv::plain_heading(line);
    const auto occurs = [&](const std::string& mark) {
      return plain.find(mark) != std::string::npos;
    };
    if (std::none_of(first_marks_.begin(), first_marks_.end(), occurs)) return std::nullopt;
    for (const char separator : {',', ';', '\t', '|'}) {
      if (line.find(separator) == std::string_view::npos) continue;
      Header header{csv::row_of(line, separator), separator};
      for (const ToolTable& table : tables_) {
        if (header.has_all(table.marks) && header.find(table.unless) == no_column)
          return KnownHeader{&table, std::move(header)};
      }
    }
    return std::nullopt;
  }

  /// Returns whether the text has a header. The program's own output may stand before it, so its
  /// whole first megabyte is searched.
  [[nodiscard]] bool finds_header(std::string_view text) const {
    for (text = text.substr(0, std::size_t{1} << 20); !text.empty();) {
      if (header_in(take_line(text))) return true;
    }
    return false;
  }

 private:
  const std::vector<ToolTable>& tables_;
  std::vector<std::string> first_marks_;  // for a quick test of a line
};

}  // namespace akin::detail::tools
