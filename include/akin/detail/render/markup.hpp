// Escapes and shortens users' text, such as kernels' names, for XML, HTML and Markdown.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/support/printable.hpp>

namespace akin::detail {

/// Escapes text for an element's content or an attribute's value, in XML or HTML.
inline std::string escaped(std::string_view text) {
  std::string safe;
  for (const char c : printable(text)) {
    switch (c) {
      case '&':
        safe += "&amp;";
        break;
      case '<':
        safe += "&lt;";
        break;
      case '>':
        safe += "&gt;";
        break;
      case '"':
        safe += "&quot;";
        break;
      case '\'':
        safe += "&#39;";
        break;
      default:
        safe += c;
    }
  }
  return safe;
}

/// Wraps text in a Markdown code span, in which GitHub and GitLab recognise no markup, link or
/// mention.
inline std::string markdown_code(std::string_view text, bool in_table = false) {
  std::string code;
  for (const char c : printable(text)) {
    if (in_table && c == '|') code += '\\';
    code += c;
  }
  std::string fence = "`";
  while (code.find(fence) != std::string::npos) fence += '`';
  const char* pad = code.empty() || fence.size() > 1 || code.front() == ' ' ? " " : "";
  return fence + pad + code + pad + fence;
}

/// Shortens a name to at most `most` characters. Names tend to differ at their ends, so an ellipsis
/// replaces the middle.
inline std::string shortened(std::string_view name, std::size_t most) {
  std::string text = printable(name);
  const auto starts_a_character = [&](std::size_t at) { return (text[at] & 0xc0) != 0x80; };
  std::size_t head = 0;
  std::size_t tail = text.size();
  // Keep two UTF-8 characters at the start for each one at the end.
  for (std::size_t kept = 0; kept + 1 < most && head < tail; ++kept) {
    if (kept % 3 == 2) {
      while (!starts_a_character(--tail)) continue;
    } else {
      while (!starts_a_character(++head)) continue;
    }
  }
  std::size_t cut = 0;
  for (std::size_t at = head; at < tail; ++at) cut += starts_a_character(at) ? 1 : 0;
  return cut > 1 ? text.replace(head, tail - head, "\u2026") : text;
}

}  // namespace akin::detail
