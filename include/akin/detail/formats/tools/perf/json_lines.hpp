// Parses the lines of `perf stat -j`. They are often no valid JSON, since perf prints the locale's
// decimal comma and a bare `nan`, so the members are picked out of the text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string_view>

#include <akin/detail/formats/tools/perf/metric_only.hpp>

namespace akin::detail::tools::perf {

/// Returns the members of a flat object, with their values' quotes removed.
inline std::map<std::string_view, std::string_view> members_of(std::string_view text) {
  const auto take_until = [&](const char* ends) {
    const std::string_view taken = text.substr(0, text.find_first_of(ends));
    text.remove_prefix(taken.size());
    return taken;
  };
  const auto take_quoted = [&] {
    text.remove_prefix(1);
    const std::string_view quoted = take_until("\"");
    text.remove_prefix(text.empty() ? 0 : 1);
    return quoted;
  };
  std::map<std::string_view, std::string_view> members;
  for (take_until("\""); !text.empty(); take_until("\"")) {
    const std::string_view key = take_quoted();
    text.remove_prefix(std::min(text.find_first_not_of(" :"), text.size()));
    const std::string_view value = starts_with(text, "\"") ? take_quoted() : take_until("\"}");
    members[key] = value.substr(0, value.find_last_not_of(", ") + 1);
    limits::cells_in_line.check(members.size());
  }
  return members;
}

inline bool is_json_line(std::string_view text) {
  if (!starts_with(text, "{")) return false;
  for (const char* key : {"\"counter-value\"", "\"metric-value\"", "\"metricgroup\"",
                          "\"insn per cycle\"", "\"%  "}) {
    if (text.find(key) != std::string_view::npos) return true;
  }
  return false;
}

inline Line json_line(std::string_view text) {
  auto members = members_of(text);
  Line line;
  if (members.count("metric-value") != 0 && members.count("metric-unit") == 0 &&
      text.find("}{") != std::string_view::npos)
    fail("this perf prints metrics without their names; {}", metric_only_remedy);
  for (const auto& [key, value] : members) add_metric(line, value, key);
  add_metric(line, members["metric-value"], members["metric-unit"]);
  line.pmu = pmu_in(members["metricgroup"]);
  // perf's manual has other names for two of the members than perf itself.
  const auto either = [&](const char* printed, const char* documented) {
    return members[members.count(printed) != 0 ? printed : documented];
  };
  if (const std::string_view stamp = either("interval", "timestamp"); !stamp.empty())
    line.interval = std::abs(number_of(stamp, false));
  for (const char* key :
       {"cpu", "core", "cache", "cluster", "die", "socket", "node", "thread", "cgroup"})
    line.place += members[key];
  if (members.count("counter-value") == 0) return line;
  if (members["event"].empty() || (members["pcnt-running"].empty() && !ends_with(text, "}")))
    throw Error{"the line of perf stat is cut short"};
  set_event(line, members["counter-value"], members["unit"], members["event"]);
  if (!members["pcnt-running"].empty())
    line.running_share = std::clamp(number_of(members["pcnt-running"], false) / 100, 0.0, 1.0);
  if (const std::string_view time = either("event-runtime", "runtime"); !time.empty())
    line.running_seconds = std::max(number_of(time, true), 0.0) / 1e9;
  return line;
}

}  // namespace akin::detail::tools::perf
