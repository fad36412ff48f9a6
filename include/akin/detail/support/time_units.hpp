// The units of time that imported files use.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// Returns the unit in nanoseconds, which keeps every factor exact, or nothing if it isn't a time.
inline std::optional<double> nanoseconds_in(std::string_view written) {
  const std::string unit = lower_case(written);
  if (unit == "min" || unit == "minutes") return 60e9;
  if (unit == "hours") return 3600e9;
  for (const auto& [prefix, factor] : {std::pair{"", 1e9},
                                       {"m", 1e6},
                                       {"milli", 1e6},
                                       {"u", 1e3},
                                       {"\u00b5", 1e3},
                                       {"\u03bc", 1e3},
                                       {"micro", 1e3},
                                       {"n", 1.0},
                                       {"nano", 1.0}}) {
    for (const char* second : {"s", "sec", "secs", "second", "seconds"}) {
      if (unit == std::string{prefix} + second) return factor;
    }
  }
  return std::nullopt;
}

}  // namespace akin::detail
