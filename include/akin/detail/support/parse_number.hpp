// Reads numbers from text, whatever the host's locale.
#pragma once

#include <cerrno>
#include <charconv>
#include <clocale>
#include <cstdlib>
#include <optional>
#include <string>
#include <string_view>
#include <system_error>
#include <utility>

#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail {

/// The largest number that an imported file may hold. A product of three stays below
/// `largest_count`.
inline constexpr double largest_value = 1e30;

/// Returns nothing unless the whole text is a decimal number that the type can hold. Blanks and a
/// leading plus sign are refused.
template <class Number>
std::optional<Number> parse_number(std::string_view text) {
  Number number{};
  const char* last = text.data() + text.size();
  const auto [end, error] = std::from_chars(text.data(), last, number);
  if (error != std::errc{} || end != last) return std::nullopt;
  return number;
}

/// GCC has `from_chars` for double only from version 11. This may use the heap, so akin's
/// background threads must not call it.
template <>
inline std::optional<double> parse_number<double>(std::string_view text) {
  // strtod would also take leading blanks, a plus sign and hexadecimal numbers.
  if (text.empty() || text.front() <= ' ' || text.front() == '+') return std::nullopt;
  if (text.find_first_of("xX") != std::string_view::npos) return std::nullopt;

  const std::string terminated{text};
  char* end = nullptr;
  const int hosts_errno = std::exchange(errno, 0);
  locale_t c_locale = newlocale(LC_ALL_MASK, "C", nullptr);  // glibc returns a constant for "C"
  const double number = strtod_l(terminated.c_str(), &end, c_locale);
  // A subnormal number sets ERANGE too, though a double can hold it.
  const bool is_out_of_range = errno == ERANGE && (number == 0 || !is_finite(number));
  freelocale(c_locale);
  errno = hosts_errno;
  if (is_out_of_range || end != terminated.c_str() + terminated.size()) return std::nullopt;
  return number;
}

}  // namespace akin::detail
