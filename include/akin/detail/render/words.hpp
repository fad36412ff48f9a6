// Formats the amounts and lists that appear in reports.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/render/table.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// Returns a phrase such as "1 kernel" or "3 kernels".
inline std::string counted(std::size_t count, std::string_view noun) {
  return fmt::format("{} {}{}", count, noun, count == 1 ? "" : "s");
}

/// Writes a value with three decimals, or with an exponent if it is huge, as those from a CSV table
/// can be.
inline std::string value_text(double value) {
  const double size = std::abs(value);
  return size >= 1e6 ? fmt::format("{:.3e}", value)
                     : fmt::format("{:.3f}", size < 5e-4 ? 0 : value);
}

/// Writes two values for a sentence, as in "0.02 to 0.41". They have two decimals, or two
/// significant digits if they are very large or very small.
inline std::string pair_text(double a, const char* between, double b) {
  const double size = std::max(std::abs(a), std::abs(b));
  if (size >= 1000 || size < 0.02) return fmt::format("{:.2g} {} {:.2g}", a, between, b);
  const auto unsigned_zero = [](double value) { return std::abs(value) < 0.005 ? 0 : value; };
  return fmt::format("{:.2f} {} {:.2f}", unsigned_zero(a), between, unsigned_zero(b));
}

inline std::string percent_text(double share) { return fmt::format("{:.1f}%", 100 * share); }

/// Writes a dash if the share is missing.
inline std::string percent_text(std::optional<double> share) {
  return share ? percent_text(*share) : "-";
}

/// Writes a time with a unit from s to ns, to about three digits.
inline std::string duration_text(double seconds) {
  if (seconds >= 999.5) return fmt::format("{:.0f} s", seconds);
  for (const char* unit : {"s", "ms", "us"}) {
    if (seconds >= 0.9995 || seconds <= 0) return fmt::format("{:.3g} {}", seconds, unit);
    seconds *= 1000;
  }
  return fmt::format("{:.3g} ns", seconds);
}

/// Writes a dash if the time is missing.
inline std::string duration_or_dash(std::optional<double> seconds) {
  return seconds ? duration_text(*seconds) : "-";
}

/// Writes a comma-separated list, in indented lines that fit the page.
inline std::string indented_list(const std::vector<std::string>& items) {
  std::string text;
  std::size_t column = 0;
  for (const std::string& item : items) {
    const std::string name = printable(item);
    const std::size_t width = display_width(name) + 2;
    const bool fits = column > 0 && column + width < page_width;
    if (fits) {
      text += ", ";
    } else {
      text += column > 0 ? ",\n  " : "  ";
      column = 0;
    }
    text += name;
    column += width;
  }
  return text + '\n';
}

/// Writes each reason, followed by the list of names that it applies to.
inline std::string lists_by_reason(const std::map<std::string, std::vector<std::string>>& lists) {
  std::string text;
  for (const auto& [reason, names] : lists) {
    if (!names.empty()) text += printable(reason) + '\n' + indented_list(names);
  }
  return text;
}

}  // namespace akin::detail
