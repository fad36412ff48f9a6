// Finds the table in Nsight Compute's output, and its columns by name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/formats/numbers.hpp>

namespace akin::detail::ncu {

/// The header of ncu's table, with the index of each known column. A column that this version or
/// form of the output lacks has an index beyond the end of every row.
class Header {
 public:
  /// Returns the header in this line, or nothing if the line is not a header.
  static std::optional<Header> in(std::string_view line) {
    // The program's own output may precede the header, if it didn't end with a line break.
    if (const auto start = line.find(R"("ID","Process ID")"); start != std::string_view::npos) {
      line.remove_prefix(start);
    }
    for (const char separator : csv::separators) {
      if (line.find(separator) == std::string_view::npos) continue;
      Header header{csv::row_of(line, separator), separator};
      if (!header.has(header.kernel) || !header.is_of_ncu()) continue;
      if (header.has(header.id)) return header;
      if (header.has(header.column("invocations"))) {
        throw Error{"this is a summary, and akin needs single launches; leave out --print-summary"};
      }
    }
    return std::nullopt;
  }

  [[nodiscard]] bool has(std::size_t place) const { return place < plain_.size(); }
  [[nodiscard]] bool is_long() const { return has(metric); }

  /// Returns the line as a row of the table, or nothing if it is the program's output, one of ncu's
  /// messages, or empty. Throws if the row is truncated.
  [[nodiscard]] std::optional<csv::Row> launch_row(std::string_view line) const {
    csv::Row row = csv::row_of(line, separator);
    const std::size_t whole_cells = row.cells.size() - (row.is_cut ? 1 : 0);
    const bool is_quoted = starts_with(trimmed(line), "\"");
    std::string_view number = row[id];
    if (ends_with(number, ".0")) number.remove_suffix(2);  // as pandas saves the wide form
    if (!parse_number<std::size_t>(number)) return std::nullopt;
    // --print-details all puts small tables of another layout between the rows.
    if (whole_cells > process && !parse_number<double>(row[process]) && !row[process].empty()) {
      return std::nullopt;
    }
    if (!is_quoted && (whole_cells <= kernel || parse_number<double>(row[kernel]))) {
      return std::nullopt;
    }
    // Two kinds of row may be short: that of an analysis rule, which has no metric, and one from a
    // spreadsheet, which may leave out the empty cells at the end.
    const bool is_rule = is_long() && whole_cells > metric && row[metric].empty();
    const bool may_be_short = is_rule || (!is_quoted && !row.is_cut);
    const std::size_t last_needed = is_long() ? value : plain_.size() - 1;
    if (whole_cells <= last_needed && !may_be_short) {
      fail("the row is cut off after {} of {} cells", whole_cells, plain_.size());
    }
    return row;
  }

  csv::Row names;
  char separator;

 private:
  Header(csv::Row row, char mark) : names{std::move(row)}, separator{mark} {}

  /// Tells ncu's header from that of a plain table, which may have the columns "ID" and "Kernel
  /// Name" too.
  [[nodiscard]] bool is_of_ncu() const {
    const auto is_metric = [](const std::string& name) {
      return name.find("__") != std::string::npos;
    };
    return has(process) || is_long() ||
           std::any_of(names.cells.begin(), names.cells.end(), is_metric);
  }

  static std::vector<std::string> plain_headings(const csv::Row& row) {
    std::vector<std::string> plain;
    plain.reserve(row.cells.size());
    for (const std::string& cell : row.cells) plain.push_back(csv::plain_heading(cell));
    while (!plain.empty() && plain.back().empty()) plain.pop_back();
    return plain;
  }

  [[nodiscard]] std::size_t column(std::string_view heading) const {
    const auto found = std::find(plain_.begin(), plain_.end(), heading);
    return found == plain_.end() ? std::string::npos
                                 : static_cast<std::size_t>(found - plain_.begin());
  }

  std::vector<std::string> plain_ = plain_headings(names);

 public:
  std::size_t id = column("id");
  std::size_t process = column("process id");
  std::size_t kernel = column("kernel name");
  std::size_t block = column("block size");
  std::size_t grid = column("grid size");
  std::size_t capability = column("cc");
  std::size_t gpu_name = column("device attribute display name");
  std::size_t section = column("section name");
  std::size_t metric = column("metric name");
  std::size_t unit = column("metric unit");
  std::size_t value = column("metric value");
};

inline bool is_message(std::string_view line) {
  return starts_with(line, "==PROF==") || starts_with(line, "==ERROR==") ||
         starts_with(line, "==WARNING==");
}

/// Returns whether the text has ncu's table, or at least one of its messages.
inline bool looks_like_ncu(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = trimmed(take_line(text));
    if (is_message(line)) return true;
    const bool may_be_header = csv::plain_heading(line).find("kernel name") != std::string::npos;
    if (may_be_header && Header::in(line)) return true;
  }
  return false;
}

}  // namespace akin::detail::ncu
