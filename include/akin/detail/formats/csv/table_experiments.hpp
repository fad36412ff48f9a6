// Finds the columns of a plain table that say which experiment a row is from, such as `size` or
// `variant`, so that different experiments are not pooled as repeats.
#pragma once

#include <algorithm>
#include <cstddef>
#include <functional>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/table_body.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/profile/metadata_keys.hpp>

namespace akin::detail::table {

inline bool is_parameter(const Column& column) {
  const HeadingWords words{column.heading};
  if (column.is_unknown()) return is_size_heading(words) && column.values.are_whole();
  return column.is_text &&
         words.consists_of({"variant", "tuning", "platform", "machine", "system", "cluster", "arch",
                            "device", "backend", "model", "compiler", "precision", "build", "size",
                            "config", "configuration", "input", "dataset", "implementation"},
                           {"name", "programming", "problem"});
}

/// Returns the key under which the column's values are kept.
inline std::string parameter_key(const Column& column) {
  const bool is_size =
      HeadingWords{column.heading}.consists_of({"size", "problemsize"}, {"problem", "input"});
  return is_size && !column.is_text ? "size" : key_of(column.heading);
}

/// Makes a label of each parameter that differs between two rows of one kernel. Returns, as a run's
/// metadata, the parameters that are the same in all `rows`; they keep different files apart. A
/// parameter that only differs from kernel to kernel stays as it is.
inline std::map<std::string, std::string> find_experiments(const Body& body, std::size_t rows,
                                                           Columns& columns) {
  // Hashes stand in for the cells, since a table may have a million rows.
  using KernelAndValue = std::pair<std::size_t, std::size_t>;
  struct Parameter {
    std::size_t column;
    std::string first_value = {};
    std::vector<KernelAndValue> cells = {};
  };
  std::vector<Parameter> parameters;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    if (is_parameter(columns[i])) parameters.push_back({i});
  }
  if (parameters.empty()) return {};
  const std::hash<std::string_view> hash;
  std::size_t index = 0;
  body.for_each_row([&](const csv::Row& row) {
    if (index++ >= rows) return;
    for (Parameter& parameter : parameters) {
      const std::string_view value = row[parameter.column];
      if (value.empty()) continue;
      if (parameter.cells.empty()) parameter.first_value = value;
      parameter.cells.emplace_back(hash(row[body.names()]), hash(value));
    }
  });
  std::map<std::string, std::string> metadata;
  for (auto& [i, first_value, cells] : parameters) {
    Column& column = columns[i];
    const auto differ = [](KernelAndValue a, KernelAndValue b) { return a.second != b.second; };
    const auto differ_in_one_kernel = [&](KernelAndValue a, KernelAndValue b) {
      return a.first == b.first && differ(a, b);
    };
    std::sort(cells.begin(), cells.end());
    if (std::adjacent_find(cells.begin(), cells.end(), differ) == cells.end()) {
      metadata[suffixed(parameter_prefix, parameter_key(column))] = first_value;
    } else if (std::adjacent_find(cells.begin(), cells.end(), differ_in_one_kernel) !=
               cells.end()) {
      column.name = parameter_key(column);
      column.meaning = Meaning::label;
    } else {
      continue;
    }
    column.is_text = false;
  }
  require_distinct(columns);
  return metadata;
}

}  // namespace akin::detail::table
