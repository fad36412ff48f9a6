// Reads the pairs of kernel names that `join` takes from a CSV file.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/io/kernel_pairs.hpp>
#include <akin/model/join.hpp>

#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/support/read_file.hpp>

namespace akin::detail {

struct PairColumns {
  std::size_t cpu = 0;
  std::size_t gpu = 1;
  std::size_t width = 2;
};

/// The columns of the two names, if the row is a header.
inline std::optional<PairColumns> pair_columns(const csv::Row& row) {
  const auto place = [&](const char* heading) {
    const auto is_it = [&](const std::string& cell) { return lower_case(cell) == heading; };
    return static_cast<std::size_t>(std::find_if(row.cells.begin(), row.cells.end(), is_it) -
                                    row.cells.begin());
  };
  const PairColumns columns{place("cpu"), place("gpu"), row.cells.size()};
  if (std::max(columns.cpu, columns.gpu) == columns.width) return std::nullopt;
  return columns;
}

inline std::vector<csv::Row> pair_rows(std::string_view text, char separator) {
  std::vector<csv::Row> rows;
  csv::for_each_row(text, separator, [&](csv::Row row) {
    while (row.cells.back().empty()) row.cells.pop_back();
    rows.push_back(std::move(row));
  });
  return rows;
}

/// The separator of the header line. Without a header, a tab or a semicolon is preferred, since no
/// name has one, while a function's signature may have commas.
inline char pair_separator(std::string_view text) {
  for (std::string_view rest = text; !rest.empty();) {
    const std::string_view line = take_line(rest);
    for (const char separator : csv::separators) {
      if (pair_columns(csv::row_of(line, separator))) return separator;
    }
  }
  const std::size_t rare = text.find_first_of(";\t");
  return rare != std::string_view::npos ? text[rare] : ',';
}

inline std::vector<KernelPair> parse_kernel_pairs(std::string_view text) {
  std::vector<csv::Row> rows = pair_rows(text, pair_separator(text));
  if (const auto header = std::find_if(rows.begin(), rows.end(), pair_columns);
      header != rows.end()) {
    const auto is_title = [](const csv::Row& row) { return row.cells.size() == 1; };
    rows.erase(std::remove_if(rows.begin(), header, is_title), header);
  }
  std::vector<KernelPair> pairs;
  PairColumns columns;
  for (const csv::Row& row : rows) {
    if (const auto header = pair_columns(row)) {
      columns = *header;
    } else if (row.cells.size() > columns.width || row[columns.cpu].empty() ||
               row[columns.gpu].empty()) {
      fail("line {}: a row needs a CPU name and a GPU name; put a name with commas in quotes",
           row.line);
    } else {
      pairs.push_back({row.cells[columns.cpu], row.cells[columns.gpu]});
    }
  }
  return pairs;
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::vector<KernelPair> load_kernel_pairs(const std::string& path) {
  return detail::parse_file(path, detail::parse_kernel_pairs);
}

}  // namespace akin
