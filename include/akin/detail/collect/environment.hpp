// What the process's surroundings say about a run.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/log.hpp>

namespace akin::detail {

/// Empty if the variable isn't set.
inline std::string environment(const char* variable) {
  const char* value = std::getenv(variable);
  return value != nullptr ? value : "";
}

inline bool is_switched_on(const char* variable, bool by_default = false) {
  const std::string value = lower_case(trimmed(environment(variable)));
  if (value == "1" || value == "on" || value == "true" || value == "yes") return true;
  if (value == "0" || value == "off" || value == "false" || value == "no") return false;
  if (!value.empty()) log_line(std::string{variable} + " is ignored, as it is neither 1 nor 0");
  return by_default;
}

/// What follows `prefix` on the first line that starts with it; empty if there is none.
inline std::string system_file_entry(const std::string& path, std::string_view prefix = "") {
  std::string entry;
  for_each_line(path.c_str(), [&](std::string_view line) {
    if (entry.empty() && starts_with(line, prefix)) entry = trimmed(line.substr(prefix.size()));
  });
  return entry;
}

/// Virtual machines often hide the model's name, so its numbers are added.
inline std::string cpu_name() {
  const auto entry = [](std::string_view key) { return system_file_entry("/proc/cpuinfo", key); };
  const std::string name = entry("model name\t:");
  const std::string family = entry("cpu family\t:");
  if (!family.empty()) return name + " (family " + family + ", model " + entry("model\t\t:") + ")";
  const std::string part = entry("CPU part\t:");
  return part.empty() ? name : "Arm implementer " + entry("CPU implementer\t:") + ", part " + part;
}

}  // namespace akin::detail
