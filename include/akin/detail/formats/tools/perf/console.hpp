// Parses the lines that `perf stat` prints for people, with neither -x nor -j.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/tools/perf/metric_only.hpp>

namespace akin::detail::tools::perf {

inline constexpr std::string_view console_title = "Performance counter stats for ";

inline bool is_console_line(std::string_view text) {
  return starts_with(text, console_title) || text.find(" seconds time elapsed") < text.size() ||
         (starts_with(text, "#  ") && text.find(" counts ") < text.size() &&
          text.find(" events") < text.size());
}

/// Returns the command in a title, or nothing if perf watched CPUs or a running process instead.
inline std::string command_in(std::string_view title) {
  title.remove_prefix(console_title.size());
  if (!starts_with(title, "'") || starts_with(title, "'system wide") ||
      starts_with(title, "'CPU(s)"))
    return {};
  title.remove_prefix(1);
  return std::string{title.substr(0, title.rfind('\''))};
}

/// Splits at blanks, except in "<not counted>" and between the digit groups of a number.
inline Fields words_of(std::string_view text) {
  Fields words;
  for (text = trimmed(text); !text.empty();) {
    const std::size_t gap = text.find_first_not_of(" \t");
    text.remove_prefix(gap);
    const std::string word{text.substr(0, text.find_first_of(" \t"))};
    text.remove_prefix(word.size());
    const std::string longer =
        gap == 1 && words.back().size() < 40 ? words.back() + ' ' + word : "";
    if (is_value(longer)) {
      words.back() = longer;
    } else {
      words.push_back(word);
      limits::cells_in_line.check(words.size());
    }
  }
  return words;
}

/// Removes the remarks in parentheses from the end of a line, and returns the share of the time in
/// which the event was counted.
inline double take_remarks(std::string_view& text) {
  double share = 1;
  while (ends_with(text, "%)") || ends_with(text, "% )")) {
    const std::size_t open = text.rfind('(');
    if (open == std::string_view::npos) break;
    const std::string_view remark = trimmed(text.substr(open + 1, text.rfind('%') - open - 1));
    if (table::is_number(remark)) share = std::clamp(number_of(remark, false) / 100, 0.0, 1.0);
    text = trimmed(text.substr(0, open));
  }
  return share;
}

/// Parses `[interval] [place] value [unit] event [cgroup] [# metric label] [(percent running)]`.
/// The closing lines of times become the events that perf has for them.
inline std::optional<Line> console_line(std::string_view text) {
  Line line;
  line.running_share = take_remarks(text);
  const std::size_t hash = text.find('#');
  const Fields words = words_of(text.substr(0, hash));
  if (hash != std::string_view::npos) {
    const std::string_view metric = trimmed(text.substr(hash + 1));
    const std::size_t end = std::min(metric.find(' '), metric.size());
    add_metric(line, metric.substr(0, end), metric.substr(end));
    line.pmu = pmu_in(text);
  } else if (text.find("retiring  ") != std::string_view::npos &&
             std::none_of(words.begin(), words.end(), is_value)) {
    fail("perf stat's columns of metrics can't be told apart; {}", metric_only_remedy);
  }
  for (const auto& [ending, event] : {std::pair{" seconds time elapsed", "duration_time"},
                                      {" seconds user", "user_time"},
                                      {" seconds sys", "system_time"}}) {
    if (!ends_with(text, ending) || words.empty() || !is_value(words.front())) continue;
    set_event(line, words.front(), "s", event);
    return line;
  }
  for (std::size_t i = 0; i + 1 < words.size() && i < 4; ++i) {
    if (!is_value(words[i]) || is_value(words[i + 1])) continue;
    const bool has_unit = i + 2 < words.size() && (words[i + 1] == "msec" || words[i + 1] == "ns");
    const std::size_t event = has_unit ? i + 2 : i + 1;
    if (!has_unit && !is_known_event(words[event])) continue;
    // After the event stands a cgroup or, in an old perf, the unit.
    const std::string after = event + 1 < words.size() ? words[event + 1] : "";
    const bool is_unit = after == "(msec)";
    set_event(line, words[i], has_unit ? words[i + 1] : is_unit ? "msec" : "", words[event]);
    set_prefix(line, words, i);
    if (!is_unit) line.place += after;
    return line;
  }
  if (line.metrics.empty() && line.pmu.empty()) return std::nullopt;
  return line;
}

}  // namespace akin::detail::tools::perf
