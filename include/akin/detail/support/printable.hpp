// Makes any text safe to print.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/support/format.hpp>

#if FMT_VERSION < 90000
#include <fmt/ranges.h>
#endif

namespace akin::detail {

/// The text as it would stand between the quotes of a string literal.
inline std::string with_escapes(std::string_view text) {
  // Before 9.1, fmt reads past the end of a text whose last character is cut short. It then takes
  // some of these blanks for the rest of that character, and writes each as \x20.
  constexpr std::size_t blanks = 3;
  const std::string padded = std::string{text}.append(blanks, ' ');
#if FMT_VERSION < 90000  // which escapes only the strings in a range
  std::string escaped = fmt::format("{}", std::array<std::string_view, 1>{padded});
#else
  std::string escaped = fmt::format("{:?}", padded);
#endif
  escaped.erase(escaped.rfind('"'));
  escaped.erase(0, escaped.find('"') + 1);
  for (std::size_t i = 0; i < blanks; ++i) escaped.erase(escaped.find_last_of(" \\"));
  return escaped;
}

/// The text with its control characters and stray bytes escaped, so that a kernel's name can't
/// steer a terminal or break a file. Quotes and backslashes alone leave a text as it is.
inline std::string printable(std::string_view text) {
  std::string escaped = with_escapes(text);
  const auto harmless =
      std::count_if(text.begin(), text.end(), [](char c) { return c == '"' || c == '\\'; });
  if (escaped.size() == text.size() + static_cast<std::size_t>(harmless)) return std::string{text};
  return escaped;
}

}  // namespace akin::detail
