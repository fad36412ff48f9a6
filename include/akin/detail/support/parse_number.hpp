#pragma once

#include <charconv>
#include <optional>
#include <string_view>
#include <system_error>

namespace akin::detail {

/// Of an imported number. A product of three stays below `largest_count`.
inline constexpr double largest_value = 1e30;

template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc{} || end != last) return std::nullopt;
  return number;
}

}  // namespace akin::detail
