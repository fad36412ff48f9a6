// One line of `perf stat`, and the parts of its syntax that the three forms share.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <akin/detail/formats/tools/counter_sums.hpp>
#include <akin/detail/formats/tools/rows.hpp>

namespace akin::detail::tools::perf {

/// A line has an event, metrics, or both.
struct Line {
  std::optional<double> interval;  // the seconds from the start to the end of its interval
  std::string place;  // the CPU, core, socket, thread or cgroup, if they are told apart
  std::string pmu;    // the kind of core in a hybrid CPU, if the line names it
  std::optional<std::string> foreign_prefix;  // a first field that isn't perf's

  std::string event;
  std::string unit;
  std::optional<double> count;  // nothing if the event was not counted
  double running_seconds = 0;
  double running_share = 1;  // the share of the time in which the event had a counter

  Counts metrics;
};

inline bool is_uncounted(std::string_view word) {
  return word == "<not counted>" || word == "<not supported>";
}

inline bool is_value(std::string_view word) {
  return is_uncounted(word) || (table::is_number(word) && !ends_with(word, "%"));
}

/// Returns whether the word is an event that gives a feature or the CPU time.
inline bool is_known_event(std::string_view word) {
  return is_raw_event(word) || ends_with(bare_event(word), "-clock");
}

/// Parses a number in any locale. One that can be read in two ways, as 1.234 can, is taken for a
/// grouped number if `is_whole`, and otherwise for one with decimals.
inline double number_of(std::string_view word, bool is_whole) {
  std::optional<double> number = parse_grouped(word, '.');
  const std::optional<double> other = parse_grouped(word, ',');
  if (!number || (other && (*other > *number) == is_whole)) number = other;
  if (!number || !is_finite(*number) || std::abs(*number) > largest_value)
    fail("'{}' is no valid number", word.substr(0, 40));
  return *number;
}

inline std::string pmu_in(std::string_view text) {
  for (const char* pmu : {"cpu_core", "cpu_atom", "cpu_lowpower"}) {
    if (text.find(pmu) != std::string_view::npos) return pmu;
  }
  return {};
}

inline void set_event(Line& line, std::string_view value, std::string_view unit,
                      std::string_view event) {
  line.event = event;
  line.unit = unit;
  line.pmu = pmu_in(event);
  if (is_uncounted(value)) return;
  line.count = number_of(value, unit.empty() || unit == "ns");
  if (*line.count < 0) fail("'{}' is {}, but can't be negative", event, value);
}

/// Keeps a metric if akin has a use for it. Its label may start with a percent sign.
inline void add_metric(Line& line, std::string_view value, std::string_view label) {
  label = trimmed(label);
  if (ends_with(value, "%")) value.remove_suffix(1);
  if (!table::is_number(value)) return;
  if (label.find("insn per cycle") != std::string_view::npos ||
      ends_with(label, "insn_per_cycle")) {
    line.metrics[counted_ipc] = std::max(number_of(value, false), 0.0);
    return;
  }
  // Arm's metrics have the unit "percent of slots" before their names.
  constexpr std::string_view long_unit = "percent of slots";
  if (starts_with(label, long_unit)) label.remove_prefix(long_unit.size());
  if (const std::size_t slots = label.find("slots "); slots < 4) label.remove_prefix(slots + 6);
  if (const auto share = share_named(label)) line.metrics[*share] = number_of(value, false) / 100;
}

/// Reads the words before a line's value: the interval's end, and the place.
template <class Words>
void set_prefix(Line& line, const Words& words, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) {
    const std::string_view word = words[i];
    if (i == 0 && is_value(word) && !is_uncounted(word)) {
      line.interval = std::abs(number_of(word, false));
    } else if (line.place.empty() && table::is_text(word) && word != "summary") {
      line.place = word;
    }
  }
}

}  // namespace akin::detail::tools::perf
