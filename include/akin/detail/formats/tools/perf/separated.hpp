// Parses the lines of `perf stat -x`, which have no header and no quotes.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/tools/perf/line.hpp>

namespace akin::detail::tools::perf {

using Fields = std::vector<std::string>;

inline Fields fields_of(std::string_view line, std::string_view separator) {
  Fields fields;
  if (separator.size() == 1 && separator != " ") {
    // A spreadsheet may have added quotes.
    const csv::Row row = csv::row_of(line, separator.front());
    for (std::size_t i = 0; i < row.cells.size(); ++i) fields.emplace_back(row[i]);
    return fields;
  }
  for (std::size_t end = 0; end != std::string_view::npos;) {
    end = line.find(separator);
    fields.emplace_back(trimmed(line.substr(0, end)));
    limits::cells_in_line.check(fields.size());
    if (end != std::string_view::npos) line.remove_prefix(end + separator.size());
  }
  return fields;
}

inline bool is_digits(std::string_view field) {
  return !field.empty() && field.find_first_not_of(digits) == std::string_view::npos;
}

/// Reads a metric's value and label from the fields that start at `first`. Where the comma is both
/// the separator and the locale's decimal mark, the value takes two fields.
inline void read_metric(Line& line, const Fields& fields, std::size_t first,
                        std::string_view separator) {
  for (std::size_t i = first + 1; i < fields.size(); ++i) {
    if (!table::is_text(fields[i]) || !table::is_number(fields[i - 1])) continue;
    const bool is_split = separator == "," && i >= first + 2 && is_digits(fields[i - 1]) &&
                          table::is_number(fields[i - 2]);
    std::string label = fields[i];
    for (std::size_t word = i + 1; separator == " " && word < fields.size(); ++word)
      label.append(" ").append(fields[word]);
    return add_metric(line, is_split ? fields[i - 2] + '.' + fields[i - 1] : fields[i - 1], label);
  }
}

/// Returns whether perf may print this before a value: a time stamp, a CPU, a socket or a node, or
/// a thread with its id. A script may have put a program's name or a problem size there instead.
inline bool is_own_prefix(std::string_view field) {
  if (table::is_number(field)) return !is_digits(field);
  const std::size_t dash = field.rfind('-');
  const bool is_thread = dash != std::string_view::npos && is_digits(field.substr(dash + 1));
  const bool is_socket = field.find_first_of("SN") == 0 && field.find_first_of(digits) == 1;
  return is_thread || is_socket || starts_with(field, "CPU") || field == "summary";
}

/// Parses `value, unit, event, [cgroup,] [variance,] run time, percent running, [metric, label]`
/// from the field `at` on.
inline std::optional<Line> event_line_at(const Fields& fields, std::size_t at,
                                         std::string_view separator) {
  const auto field = [&](std::size_t i) {
    return i < fields.size() ? std::string_view{fields[i]} : std::string_view{};
  };
  const std::string_view unit = field(at + 1);
  std::string event{field(at + 2)};
  if (!is_value(field(at)) || is_value(unit) || !table::is_text(event) || is_value(event))
    return std::nullopt;
  std::size_t next = at + 3;
  // The terms of an event such as cpu/event=0x3c,cmask=1/ are separated by commas too.
  for (bool is_open = std::count(event.begin(), event.end(), '/') == 1; is_open; ++next) {
    if (next >= fields.size()) return std::nullopt;
    event.append(separator).append(field(next));
    is_open = field(next).find('/') == std::string_view::npos;
  }
  std::string cgroup;
  if (!table::is_number(field(next)) && separator == ":") {
    event.append(":").append(field(next++));
  } else if (!table::is_number(field(next))) {
    cgroup = field(next++);
  }
  if (ends_with(field(next + 1), "%") && is_digits(field(next))) ++next;
  if (ends_with(field(next), "%")) ++next;
  if (!is_value(field(next)) || !is_value(field(next + 1))) return std::nullopt;
  const double nanoseconds = number_of(field(next), true);
  std::string percent{field(next + 1)};
  next += 2;
  const bool has_decimal_commas = separator == "," && is_digits(percent) &&
                                  is_digits(field(next)) && field(next).size() == 2 &&
                                  !table::is_text(field(next + 1));
  if (has_decimal_commas) percent.append(".").append(field(next++));
  std::string value{field(at)};
  if (has_decimal_commas && !unit.empty() && unit != "ns" && at > 0 && is_digits(value))
    value = fields[--at] + '.' + value;
  Line line;
  line.running_seconds = nanoseconds / 1e9;
  line.running_share = number_of(percent, false) / 100;
  if (nanoseconds < 0 || line.running_share < 0 || line.running_share > 1.01) return std::nullopt;
  set_event(line, value, unit, event);
  set_prefix(line, fields, at);
  if (at > 0 && !is_own_prefix(fields.front())) line.foreign_prefix = fields.front();
  line.place += cgroup;
  read_metric(line, fields, next, separator);
  return line;
}

/// Returns whether the line starts as an event's does. If it doesn't parse, it is then damaged,
/// and is not the program's own output.
inline bool starts_like_event(const Fields& fields) {
  for (std::size_t i = 0; i + 2 < fields.size() && i < 4; ++i) {
    const bool has_unit = fields[i + 1].empty() || fields[i + 1] == "msec";
    if (has_unit && is_known_event(fields[i + 2])) return true;
  }
  return false;
}

inline std::optional<Line> event_line_in(const Fields& fields, std::string_view separator) {
  // An old perf prints neither the run time nor the percentage.
  if (fields.size() == 3 && is_value(fields[0]) && starts_like_event(fields)) {
    Line line;
    set_event(line, fields[0], fields[1], fields[2]);
    return line;
  }
  constexpr std::size_t longest_prefix = 4;
  for (std::size_t at = 0; at <= longest_prefix && at < fields.size(); ++at) {
    if (auto line = event_line_at(fields, at, separator)) return line;
  }
  return std::nullopt;
}

/// Parses a line with an event, or one with only a further metric or the name of a metric group.
inline std::optional<Line> separated_line(std::string_view text, std::string_view separator) {
  const Fields fields = fields_of(text, separator);
  if (auto line = event_line_in(fields, separator)) {
    if (!line->foreign_prefix) return line;
    fail(
        "'{}' stands before the fields of perf stat; keep perf's own output, in a file for each "
        "program and size",
        line->foreign_prefix->substr(0, 40));
  }
  if (starts_like_event(fields)) throw Error{"the line of perf stat is damaged or cut short"};
  const auto first_empty = std::find(fields.begin(), fields.end(), "");
  const auto prefix = static_cast<std::size_t>(first_empty - fields.begin());
  if (first_empty == fields.end() || prefix > 3) return std::nullopt;
  Line line;
  line.pmu = pmu_in(text);
  read_metric(line, fields, prefix, separator);
  if (line.metrics.empty() && line.pmu.empty()) return std::nullopt;
  set_prefix(line, fields, prefix);
  return line;
}

/// Returns the separator if this is an event's line. The line must also show that it is perf's and
/// no row of a plain table: by a known event, or by a percentage with perf's two decimals.
inline std::optional<std::string> separator_in(std::string_view text) {
  std::vector<std::string> separators{",", ";", "\t", "|", ":"};
  // An unusual separator is whatever stands between the run time and the percentage.
  if (const std::size_t percent = text.rfind("100.00"); percent != 0 && percent < text.size()) {
    const std::size_t start = text.find_last_of(digits, percent - 1) + 1;
    if (start > 0 && start < percent) separators.emplace_back(text.substr(start, percent - start));
  }
  for (const std::string& separator : separators) {
    if (text.find(separator) == std::string_view::npos) continue;
    const Fields fields = fields_of(text, separator);
    const auto line = event_line_in(fields, separator);
    if (!line) continue;
    const bool is_typical =
        line->unit.empty() && line->running_seconds > 1e-5 &&
        text.find(fmt::format("{0}100.00{0}", separator)) != std::string_view::npos;
    if (is_typical || !line->count || starts_like_event(fields) || line->event == "duration_time")
      return separator;
  }
  return std::nullopt;
}

}  // namespace akin::detail::tools::perf
