// Prints akin's warnings.
#pragma once

#include <cstdio>
#include <string>

#include <akin/detail/system/no_cancellation.hpp>

namespace akin::detail {

/// Prints one line on stderr. The library prints nothing by any other way unless it is asked to.
inline void log_line(const std::string& message) noexcept {
  const NoCancellation no_cancellation;
  std::fprintf(stderr, "akin: %s\n", message.c_str());
}

}  // namespace akin::detail
