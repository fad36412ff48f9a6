#pragma once

#include <cstdio>
#include <string>

namespace akin::detail {

/// The only way in which the library speaks unasked.
inline void log_line(const std::string& message) noexcept {
  std::fprintf(stderr, "akin: %s\n", message.c_str());
}

}  // namespace akin::detail
