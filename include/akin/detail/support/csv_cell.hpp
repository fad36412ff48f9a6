// Text in a CSV cell, which must stay text in a spreadsheet.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>

namespace akin::detail::csv {

/// Strips blanks, and the no-break spaces with which spreadsheets also pad a cell.
inline std::string_view without_blanks(std::string_view text) {
  for (const std::string_view blank : {"\u00a0", "\u202f"}) {
    text = trimmed(text);
    while (starts_with(text, blank)) text = trimmed(text.substr(blank.size()));
    while (ends_with(text, blank)) text = trimmed(text.substr(0, text.size() - blank.size()));
  }
  return text;
}

/// Whether a spreadsheet could take the text for a formula, a number, a date or a truth value.
inline bool needs_guard(std::string_view text) {
  const std::string lower = lower_case(text.substr(0, 16));
  if (lower.empty() || lower == "true" || lower == "false") return true;
  const char first = lower.front();
  if ((first < 'a' || first > 'z') && first != '_') return true;
  const std::size_t letters = lower.find_first_not_of("abcdefghijklmnopqrstuvwxyz");
  if (letters < 3 || letters == std::string::npos) return false;
  constexpr std::string_view months =
      " january february march april may june july august september october november december";
  return months.find(' ' + lower.substr(0, letters)) != std::string_view::npos &&
         lower.find_first_not_of("0123456789 -/.", letters) == std::string::npos;
}

/// Writes text as a cell. Where needed, a leading apostrophe keeps it text in a spreadsheet.
inline std::string text_cell(std::string_view text) {
  std::string cell = needs_guard(text) ? "'" : "";
  for (const char c : text) cell.append(c == '"' ? 2 : 1, c);
  const bool is_plain =
      cell.find_first_of(",;|\"\t\r\n ") == std::string::npos && without_blanks(cell) == cell;
  return is_plain ? cell : '"' + cell + '"';
}

inline std::string_view unguarded(std::string_view cell) {
  return starts_with(cell, "'") && needs_guard(cell.substr(1)) ? cell.substr(1) : cell;
}

}  // namespace akin::detail::csv
