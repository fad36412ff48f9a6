// Parses numbers that have a locale's decimal mark and digit grouping.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>

#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail {

inline constexpr std::string_view digits = "0123456789";

inline char other_mark(char mark) { return mark == '.' ? ',' : '.'; }

/// Returns the length in bytes of the digit group separator at the start of `text`, or zero if
/// there is none.
inline std::size_t group_mark_size(std::string_view text, char decimal_mark) {
  if (!text.empty() && text.front() == other_mark(decimal_mark)) return 1;
  for (const std::string_view mark : {" ", "'", "\u00a0", "\u202f", "\u2019"}) {
    if (starts_with(text, mark)) return mark.size();
  }
  return 0;
}

/// Parses a number whose digits may be grouped. Each group has three digits, except that the first
/// may be shorter, and that the middle ones may have two, as in India.
inline std::optional<double> parse_grouped(std::string_view text, char decimal_mark) {
  std::string plain{starts_with(text, "-") ? "-" : ""};
  if (starts_with(text, "-") || starts_with(text, "+")) text.remove_prefix(1);
  for (bool is_first = true;; is_first = false) {
    const std::string_view group = text.substr(0, text.find_first_not_of(digits));
    plain += group;
    text.remove_prefix(group.size());
    const std::size_t mark = group_mark_size(text, decimal_mark);
    if (mark == 0 && (is_first || group.size() == 3)) break;
    const bool can_lead = is_first ? !group.empty() && group.front() != '0' : group.size() >= 2;
    if (mark == 0 || !can_lead || group.size() > 3) return std::nullopt;
    text.remove_prefix(mark);
  }
  plain += text;
  std::replace(plain.begin(), plain.end(), decimal_mark, '.');
  return parse_number<double>(plain);
}

/// Finds out whether a file writes 1,234.5 or 1.234,5, from the numbers that can be read in only
/// one way.
class DecimalMark {
 public:
  void observe(std::string_view number) {
    const bool with_point = parse_grouped(number, '.').has_value();
    if (with_point == parse_grouped(number, ',').has_value()) return;
    const char mark = with_point ? '.' : ',';
    if (mark_ == other_mark(mark)) {
      fail("'{}' and the earlier '{}' have different decimal marks", number.substr(0, 40),
           first_example_);
    }
    if (!mark_) first_example_ = number.substr(0, 40);
    mark_ = mark;
  }

  /// Returns the mark, or nothing if all numbers so far were ambiguous.
  [[nodiscard]] std::optional<char> get() const { return mark_; }

 private:
  std::optional<char> mark_;
  std::string first_example_;
};

}  // namespace akin::detail
