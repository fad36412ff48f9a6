// Reads the CSV and the JSON of Google Benchmark.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <nlohmann/json.hpp>
#include <optional>
#include <sstream>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/benchmark/results.hpp>
#include <akin/detail/formats/tools/rows.hpp>

namespace akin::detail::tools::benchmark {

inline std::vector<ToolTable> tables() {
  ToolTable table{"Google Benchmark", {"real_time", "name", "iterations", "cpu_time", "time_unit"}};
  table.has_short_rows = true;
  // Someone may have taken out columns that akin doesn't need.
  ToolTable abridged = table;
  abridged.marks = {"real_time", "name", "time_unit"};
  table.unless = {};  // A user's counter may have any name.
  // Before the library had a column of units, all times were in nanoseconds.
  ToolTable early = table;
  early.marks.back() = "items_per_second";
  early.fixed_unit = "ns";
  return {table, abridged, early};
}

inline void add_row(Results& results, const KnownHeader& known, const csv::Row& row, char mark) {
  const Header& header = known.header;
  Result result{{}, std::string{known.table->fixed_unit}, {}, {}};
  bool has_failed = false;
  for (std::size_t i = 0; i < header.width(); ++i) {
    std::string heading = csv::plain_heading(header[i]);
    std::replace(heading.begin(), heading.end(), ' ', '_');
    if (heading == "name") {
      result.name = row[i];
    } else if (heading == "time_unit") {
      result.unit = row[i];
    } else if (heading == "error_occurred" || heading == "error_message") {
      has_failed = has_failed || !row[i].empty();
    } else if (is_own_number(heading) ? !ends_with(row[i], "inf") : table::is_number(row[i])) {
      if (heading.empty() || heading == "label" || ends_with(row[i], "inf")) continue;
      if (const auto number = table::number_in(row[i], header[i], mark))
        result.numbers[is_own_number(heading) ? heading : std::string{header[i]}] = *number;
    }
  }
  if (!result.numbers.empty()) return results.add(result);
  if (has_failed) results.add_failure(result.name);
}

inline std::optional<std::vector<Run>> read_csv(std::string_view text) {
  const std::vector<ToolTable> descriptions = tables();
  const HeaderFinder finder{descriptions};
  if (!finder.finds_header(text)) return std::nullopt;
  const char mark = decimal_mark_in(text, finder);
  Results results;
  std::optional<KnownHeader> header;
  for_each_row(
      text, finder, [&](const KnownHeader& known) { header = known; },
      [&](const csv::Row& row) { add_row(results, *header, row, mark); });
  return std::move(results).runs({});
}

inline bool looks_like_json(std::string_view text) {
  const auto has = [&](const char* key) { return text.find(key) != std::string_view::npos; };
  const bool has_list = has("\"benchmarks\":") || has("\"benchmarks\" :");
  return has_list && !has("\"akin-profile\"") && (has("\"mhz_per_cpu\"") || has("\"real_time\""));
}

/// The library prints a counter that isn't finite as a bare word, which JSON doesn't allow.
inline std::string with_nulls(std::string_view text) {
  std::string valid;
  while (!text.empty()) {
    std::string_view line = take_line(text);
    const std::size_t colon = line.rfind("\": ");
    std::string_view value = colon == std::string_view::npos ? "" : line.substr(colon + 3);
    const bool has_comma = ends_with(value, ",");
    value.remove_suffix(has_comma ? 1 : 0);
    value.remove_prefix(starts_with(value, "-") ? 1 : 0);
    const bool is_word = value == "NaN" || value == "Infinity" || value == "nan" || value == "inf";
    valid += is_word ? line.substr(0, colon + 3) : line;
    valid += !is_word ? "\n" : has_comma ? "null,\n" : "null\n";
  }
  return valid;
}

inline void add_object(Results& results, const nlohmann::json& object) {
  Result result{object.at("name").get<std::string>(), object.value("time_unit", "ns"), {}, {}};
  if (object.value("error_occurred", false) || object.value("skipped", false))
    return results.add_failure(result.name);
  if (object.contains("run_type")) result.is_aggregate = object.at("run_type") == "aggregate";
  for (const auto& member : object.items()) {
    if (!member.value().is_number()) continue;
    const auto number = member.value().get<double>();
    if (std::abs(number) <= largest_value) result.numbers[member.key()] = number;
  }
  results.add(result);
}

/// Reads each report that starts a line. The program's output may stand around it.
inline std::vector<Run> read_json(std::string_view text) try {
  check_json_limits(text);
  Results results;
  Origin origin;
  std::istringstream stream{with_nulls(text)};
  for (std::string other; !(stream >> std::ws).eof();) {
    if (stream.peek() != '{') {
      std::getline(stream, other);
      continue;
    }
    nlohmann::json report;
    stream >> report;
    for (const nlohmann::json& object : report.at("benchmarks")) add_object(results, object);
    const nlohmann::json context = report.value("context", nlohmann::json::object());
    for (const char* key : {"host_name", "executable"}) {
      if (context.contains(key)) origin.metadata[key] = context.at(key).get<std::string>();
    }
  }
  return std::move(results).runs(origin);
} catch (const nlohmann::json::exception& error) {
  fail("its JSON from Google Benchmark is damaged or cut short: {}",
       std::string_view{error.what()}.substr(0, 200));
}

}  // namespace akin::detail::tools::benchmark
