// What Linux says about this CPU and its caches.
#pragma once

#include <cstdlib>
#include <string>
#include <string_view>

#include <akin/detail/counters/perf/system.hpp>
#include <akin/detail/features/cache_events.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/model/origin.hpp>

namespace akin::detail::perf {

/// Returns zero for a text that is not a number.
inline unsigned decimal_or_hex(const std::string& text) {
  return static_cast<unsigned>(std::strtoul(text.c_str(), nullptr, 0));
}

/// The CPU's identity. On Arm, `vendor`, `family` and `model` are the implementer, the part, and 16
/// × variant + revision.
struct CpuModel {
  explicit CpuModel(System& system) {
    const auto entry = [&](std::string_view key) { return system.entry("/proc/cpuinfo", key); };
    const auto number = [&](std::string_view key) { return decimal_or_hex(entry(key)); };
    vendor = entry("CPU implementer\t:");
    is_arm = !vendor.empty();
    if (is_arm) {
      family = number("CPU part\t:");
      model = 16 * number("CPU variant\t:") + number("CPU revision\t:");
    } else {
      vendor = entry("vendor_id\t:");
      family = number("cpu family\t:");
      model = number("model\t\t:");
    }
  }

  std::string vendor;
  unsigned family = 0;
  unsigned model = 0;
  bool is_arm = false;
};

/// The level and the line size of the last-level cache. Each is zero if Linux doesn't give it.
struct LastCache {
  explicit LastCache(System& system) {
    for (int index = 0;; ++index) {
      const std::string folder = fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/", index);
      const unsigned own_level = decimal_or_hex(system.entry(folder + "level", ""));
      if (own_level == 0) return;
      if (own_level < level) continue;
      level = own_level;
      line_bytes = decimal_or_hex(system.entry(folder + "coherency_line_size", ""));
    }
  }

  void annotate(Origin& origin) const {
    if (level > 0) origin.metadata[cache_levels_key] = std::to_string(level);
    if (line_bytes > 0) origin.metadata[line_bytes_key] = std::to_string(line_bytes);
  }

  unsigned level = 0;
  unsigned line_bytes = 0;
};

}  // namespace akin::detail::perf
