// Works out from its heading what each column of a plain CSV file holds.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/formats/csv/syntax.hpp>

namespace akin::detail::table {

inline constexpr std::string_view label_prefix = "label.";

/// What a column holds. The kinds from `calls` on are numeric.
enum class Meaning { none, name, run, label, calls, seconds, inclusive_seconds, feature };

struct Column {
  Meaning meaning = Meaning::none;
  std::string name;   // the name of the feature or the label
  double weight = 1;  // a denominator that is large enough for the set's `least_evidence`
};

/// Returns the heading in lower case, with an underscore between words.
inline std::string key_of(std::string_view heading) {
  std::string key = csv::plain_heading(heading);
  std::replace(key.begin(), key.end(), ' ', '_');
  return key;
}

/// A column with the name of one of akin's features is that feature, provided that the file also
/// has the first feature of its set. Any other column becomes a feature of the `table` set.
inline Column feature_column(std::string key, const std::vector<std::string>& keys) {
  const FeatureSet* set = find_builtin_set(set_name(key));
  const bool is_known = set != nullptr && !is_table(*set) && !ends_with(key, weight_suffix);
  if (is_known && std::count(keys.begin(), keys.end(), set->features.front().name) > 0) {
    constexpr double enough = 1024;  // a power of two, so that no value is rounded
    return {Meaning::feature, key, set->least_evidence > 1 ? enough : 1};
  }
  if (starts_with(key, table_prefix)) key.erase(0, table_prefix.size());
  std::replace(key.begin(), key.end(), '.', '_');
  return {Meaning::feature, std::string{table_prefix} + key};
}

inline bool is_heading_of_row_numbers(const std::string& key) {
  return key.empty() || key == "#" || key == "id" || key == "unnamed:_0";
}

inline Column column_for(const std::string& key, const std::vector<std::string>& keys) {
  if (is_heading_of_row_numbers(key)) return {};
  if (key == "run") return {Meaning::run, key};
  if (key == "calls") return {Meaning::calls, key};
  if (key == "seconds") return {Meaning::seconds, key};
  if (key == "inclusive_seconds") return {Meaning::inclusive_seconds, key};
  if (starts_with(key, label_prefix)) return {Meaning::label, key.substr(label_prefix.size())};
  return feature_column(key, keys);
}

/// Interprets the header. `names` is the index of the column of kernel names.
inline std::vector<Column> columns_of(const csv::Row& header, std::size_t names) {
  std::vector<std::string> keys;
  keys.reserve(header.cells.size());
  for (const std::string& heading : header.cells) keys.push_back(key_of(heading));
  while (keys.size() > names + 1 && keys.back().empty()) keys.pop_back();
  limits::columns.check(keys.size());
  std::vector<Column> columns;
  std::map<std::pair<Meaning, std::string>, std::size_t> places;
  for (std::size_t i = 0; i < keys.size(); ++i) {
    const Column& column =
        columns.emplace_back(i == names ? Column{Meaning::name, {}} : column_for(keys[i], keys));
    const auto [earlier, is_new] = places.emplace(std::pair{column.meaning, column.name}, i);
    if (is_new || column.meaning == Meaning::none) continue;
    fail("columns {} and {} are both headed '{}'", earlier->second + 1, i + 1, header[i]);
  }
  return columns;
}

}  // namespace akin::detail::table
