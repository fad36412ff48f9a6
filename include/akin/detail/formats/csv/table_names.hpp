// Finds the column of kernel names in a plain table.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/table_layout.hpp>

namespace akin::detail::table {

/// Returns whether no two of the rows that have numbers are equal in this column.
inline bool tells_rows_apart(const std::vector<csv::Row>& rows, std::size_t column) {
  std::set<std::string_view> seen;
  return std::all_of(rows.begin(), rows.end(), [&](const csv::Row& row) {
    return !has_number(row) || seen.insert(row[column]).second;
  });
}

/// Returns whether some column may explain why a kernel has several rows.
inline bool may_repeat_kernels(const csv::Row& header) {
  return std::any_of(header.cells.begin(), header.cells.end(), [](const std::string& heading) {
    const HeadingWords words{heading};
    return starts_with(heading, "label.") || is_size_heading(words) ||
           words.has({"run", "trial", "repeat", "repetition", "replicate", "rep", "variant"});
  });
}

/// Returns the column of kernel names, judging by the table's first `rows`, and throws if there is
/// none. A heading such as "kernel" decides. Otherwise the candidates are the columns with a
/// heading such as "function", the first column of text, and a first column of whole numbers.
inline std::size_t column_of_names(const csv::Row& header, const std::vector<csv::Row>& rows) {
  if (const auto column = find_name_heading(header)) return *column;
  const auto numbered = std::find_if(rows.begin(), rows.end(), has_number);
  const csv::Row& first = numbered != rows.end() ? *numbered : rows.front();
  std::vector<std::size_t> candidates;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    const bool is_named = HeadingWords{header[i]}.consists_of(
        {"function", "region", "loop", "routine", "benchmark"}, {"name"});
    if (is_named && is_text(first[i])) candidates.push_back(i);
  }
  const bool has_heading = !candidates.empty();
  const auto text = std::find_if(first.cells.begin(), first.cells.end(), is_text);
  // Text further on may be a remark or an invalid value, beside names that are numbers.
  const bool may_hold_ids = header[0].empty() || header[0] == "#" || is_bookkeeping(header[0]);
  if (text != first.cells.end() && (text == first.cells.begin() || may_hold_ids))
    candidates.push_back(static_cast<std::size_t>(text - first.cells.begin()));
  for (const std::size_t column : candidates) {
    if (tells_rows_apart(rows, column)) return column;
  }
  const bool is_measured =
      is_number(first[0]) && (is_time_heading(HeadingWords{header[0]}) ||
                              first[0].find_first_of(".,") != std::string_view::npos);
  if (!candidates.empty() && (has_heading || is_measured || may_repeat_kernels(header)))
    return candidates.front();
  if (!is_measured) return 0;
  fail("line {}: no column holds the kernels' names; head that column 'kernel'", header.line);
}

}  // namespace akin::detail::table
