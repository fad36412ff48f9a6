#pragma once

#include <cstdio>
#include <string>

#include <akin/detail/system/no_cancellation.hpp>

namespace akin::detail {

/// The only way in which the library speaks unasked.
inline void log_line(const std::string& message) noexcept {
  const NoCancellation no_cancellation;
  std::fprintf(stderr, "akin: %s\n", message.c_str());
}

}  // namespace akin::detail
