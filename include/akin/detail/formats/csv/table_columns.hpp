// Works out from its heading what each column of a plain CSV file holds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/formats/csv/table_body.hpp>
#include <akin/detail/profile/table_row.hpp>

namespace akin::detail::table {

inline constexpr std::string_view label_prefix = "label.";

/// What a column holds. The kinds from `calls` on are numeric.
enum class Meaning { none, name, run, label, calls, seconds, inclusive_seconds, gpu_time, feature };

struct Column {
  Meaning meaning = Meaning::none;
  std::string name;  // the name of the feature or the label
  std::string heading = {};
  std::string unit = {};           // from the row of units
  bool has_percent_signs = false;  // values with such a sign are already divided by 100
  bool is_text = false;            // it has text and no numbers, and so is left out
  ColumnValues values = {};

  [[nodiscard]] bool is_numeric() const { return meaning >= Meaning::calls; }

  /// Returns whether the column is a feature that the heading doesn't name in akin's own way, so
  /// that it may yet turn out to be another tool's metric, a time or a number of calls.
  [[nodiscard]] bool is_unknown() const {
    return meaning == Meaning::feature && starts_with(name, table_prefix) &&
           !starts_with(lower_case(heading), table_prefix);
  }
};
using Columns = std::vector<Column>;

/// Returns the heading in lower case, with an underscore between words.
inline std::string key_of(std::string_view heading) {
  std::string key = csv::plain_heading(heading);
  std::replace(key.begin(), key.end(), ' ', '_');
  return key;
}

/// A column whose name starts with that of one of akin's sets is a feature of that set. Any other
/// column becomes a feature of the `table` set.
inline std::string feature_name(std::string key) {
  const FeatureSet* set = find_builtin_set(set_name(key));
  const bool is_known = set != nullptr && !is_table(*set) && key != set->name;
  if (is_known && !ends_with(key, weight_suffix)) return key;
  if (starts_with(key, table_prefix)) key.erase(0, table_prefix.size());
  std::replace(key.begin(), key.end(), '.', '_');
  return std::string{table_prefix} + key;
}

inline bool is_heading_of_row_numbers(const std::string& key) {
  return key.empty() || key == "#" || key == "id" || key == "unnamed:_0";
}

inline Column column_for(const std::string& key) {
  if (is_heading_of_row_numbers(key)) return {};
  if (HeadingWords{key}.consists_of({"run", "trial", "repeat", "repetition", "replicate", "rep"},
                                    {"id", "no", "nr", "num", "number"})) {
    return {Meaning::run, key};
  }
  if (key == gpu_seconds || key == gpu_copy_seconds) return {Meaning::gpu_time, key};
  if (key == "calls") return {Meaning::calls, key};
  if (key == "seconds") return {Meaning::seconds, key};
  if (key == "inclusive_seconds") return {Meaning::inclusive_seconds, key};
  if (starts_with(key, label_prefix)) return {Meaning::label, key.substr(label_prefix.size())};
  return {Meaning::feature, feature_name(key)};
}

/// Throws if two columns hold the same thing.
inline void require_distinct(const Columns& columns) {
  std::map<std::pair<Meaning, std::string_view>, std::size_t> places;
  for (std::size_t i = 0; i < columns.size(); ++i) {
    const Column& column = columns[i];
    if (column.meaning == Meaning::none) continue;
    const auto [earlier, is_new] = places.try_emplace({column.meaning, column.name}, i);
    if (is_new) continue;
    const std::size_t first = earlier->second;
    if (key_of(columns[first].heading) == key_of(column.heading))
      fail("columns {} and {} are both headed '{}'", first + 1, i + 1, column.heading);
    fail("the columns '{}' and '{}' both give {}; remove one", columns[first].heading,
         column.heading, column.name);
  }
}

/// The features that are computed from a table's columns.
class DerivedColumns {
 public:
  explicit DerivedColumns(std::size_t rows) : rows_{rows} {}

  void set(const std::string& feature, std::size_t row, std::optional<double> value) {
    if (!value) return;
    ColumnValues& values = values_[feature];
    values.resize(rows_);
    values.set(row, value);
  }

  /// Adds the features that the table doesn't give itself. This invalidates pointers to columns.
  void add_to(Columns& columns) && {
    for (const Column& column : columns) {
      if (column.meaning == Meaning::feature) values_.erase(column.name);
    }
    for (auto& [name, values] : values_)
      columns.emplace_back(Column{Meaning::feature, name, name}).values = std::move(values);
  }

 private:
  std::size_t rows_;
  std::map<std::string, ColumnValues> values_;
};

/// Interprets the header. The columns have no values yet.
inline Columns columns_of(const Body& body) {
  const std::size_t width = std::max(width_of(body.header()), body.names() + 1);
  limits::columns.check(width);
  Columns columns;
  for (std::size_t i = 0; i < width; ++i) {
    const std::string_view heading = body.header()[i];
    Column& column = columns.emplace_back(i == body.names() ? Column{Meaning::name, {}}
                                                            : column_for(key_of(heading)));
    column.heading = heading;
    const HeadingWords unit{body.units()[i]};
    column.unit = joined(unit.all(), " ");
  }
  require_distinct(columns);
  return columns;
}

inline Column* find_column(Columns& columns, Meaning meaning) {
  const auto found = std::find_if(columns.begin(), columns.end(),
                                  [=](const Column& column) { return column.meaning == meaning; });
  return found != columns.end() ? &*found : nullptr;
}

}  // namespace akin::detail::table
