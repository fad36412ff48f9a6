// Reads facts about the machine from /proc and /sys.
#pragma once

#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/detail/system/bare_file.hpp>
#include <akin/detail/system/environment_variable.hpp>

namespace akin::detail {

/// Returns what follows `prefix` on the file's first line that starts with it, or else an empty
/// string.
inline std::string system_file_entry(const std::string& path, std::string_view prefix = "") {
  std::string entry;
  for_each_line(path.c_str(), [&](std::string_view line) {
    if (entry.empty() && starts_with(line, prefix)) entry = trimmed(line.substr(prefix.size()));
  });
  return entry;
}

/// The CPU's model name, with its family and model numbers, since virtual machines often hide the
/// name.
inline std::string cpu_name() {
  const auto entry = [](std::string_view key) { return system_file_entry("/proc/cpuinfo", key); };
  const std::string name = entry("model name\t:");
  const std::string family = entry("cpu family\t:");
  if (!family.empty()) return name + " (family " + family + ", model " + entry("model\t\t:") + ")";
  const std::string part = entry("CPU part\t:");
  return part.empty() ? name : "Arm implementer " + entry("CPU implementer\t:") + ", part " + part;
}

}  // namespace akin::detail
