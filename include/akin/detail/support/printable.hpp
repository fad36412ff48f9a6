#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/support/format.hpp>

namespace akin::detail {

/// The text with its control characters and stray bytes escaped, so that a kernel's name can't
/// steer a terminal or break a file.
inline std::string printable(std::string_view text) {
  const std::string quoted = fmt::format("{:?}", text);
  const auto harmless =
      std::count_if(text.begin(), text.end(), [](char c) { return c == '"' || c == '\\'; });
  if (quoted.size() == text.size() + static_cast<std::size_t>(harmless) + 2) {
    return std::string{text};
  }
  return quoted.substr(1, quoted.size() - 2);
}

}  // namespace akin::detail
