// Tidies the headings that pandas writes for columns with two levels, and refuses tables whose rows
// are not kernels.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/table_layout.hpp>
#include <akin/detail/formats/topdown_names.hpp>

namespace akin::detail::table {

/// Returns whether the row under the header is a second level of headings, and not one of units.
inline bool is_second_level(const csv::Row& header, const csv::Row& below) {
  std::set<std::string_view> headings;
  for (std::size_t i = 0; i < below.cells.size(); ++i) {
    if (below[i].empty()) continue;
    const HeadingWords words{below[i]};
    if (!headings.insert(header[i]).second || words.is_average() || words.is_spread()) return true;
  }
  return false;
}

/// Joins two levels of headings. An upper level that is the same for all columns is dropped.
inline void add_second_level(csv::Row& header, const csv::Row& below) {
  std::set<std::string> upper;
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (!below[i].empty()) upper.insert(header.cells[i]);
  }
  for (std::size_t i = 0; i < header.cells.size(); ++i) {
    if (below[i].empty()) continue;
    const HeadingWords words{below[i]};
    if (upper.size() == 1 && !words.is_average() && !words.is_spread()) header.cells[i].clear();
    append_item(header.cells[i], below[i], " ");
  }
}

/// Rewrites headings that are Python's pairs, such as `('CPU', 'Retiring')`, as two levels.
inline void join_pairs(csv::Row& header) {
  constexpr std::string_view middle = "', '";
  csv::Row below;
  for (std::string& heading : header.cells) {
    const std::size_t split = heading.find(middle);
    const bool is_pair =
        split != std::string::npos && starts_with(heading, "('") && ends_with(heading, "')");
    std::string& second = below.cells.emplace_back();
    if (!is_pair || split < 2 || split + middle.size() + 2 > heading.size()) continue;
    second = heading.substr(split + middle.size(), heading.size() - split - middle.size() - 2);
    heading = heading.substr(2, split - 2);
  }
  add_second_level(header, below);
}

/// Throws if the table has a row for each metric, or for each metric of each kernel.
inline void require_row_per_kernel(const csv::Row& header, const std::vector<csv::Row>& rows,
                                   std::size_t names) {
  const auto has_heading = [&](std::initializer_list<std::string_view> some) {
    return std::any_of(header.cells.begin(), header.cells.end(), [&](const std::string& cell) {
      return is_one_of(csv::plain_heading(cell), some);
    });
  };
  if (has_heading({"value", "metric value"}) &&
      has_heading({"metric", "metric name", "variable", "event", "counter"})) {
    throw Error{"it has a row for each metric; pivot it, so that each metric is a column"};
  }
  const auto names_a_metric = [&](const csv::Row& row) {
    const std::string name = csv::plain_heading(row[names]);
    const bool is_of_nvidia = row[names].find("__") != std::string_view::npos &&
                              HeadingWords{name}.has({"sum", "avg"}) &&
                              name.find('.') != std::string::npos;
    return name == "seconds" || is_of_nvidia || topdown_feature_named(name) == "topdown.retiring";
  };
  if (!find_name_heading(header) && std::any_of(rows.begin(), rows.end(), names_a_metric))
    throw Error{"its rows are metrics; turn it, so that they are kernels"};
}

}  // namespace akin::detail::table
