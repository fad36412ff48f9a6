// Small string helpers for messages and settings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <set>
#include <string>
#include <string_view>
#include <vector>

namespace akin::detail {

inline bool starts_with(std::string_view text, std::string_view prefix) {
  return text.substr(0, prefix.size()) == prefix;
}

inline bool starts_with_any(std::string_view text,
                            std::initializer_list<std::string_view> prefixes) {
  return std::any_of(prefixes.begin(), prefixes.end(),
                     [&](std::string_view prefix) { return starts_with(text, prefix); });
}

inline bool ends_with(std::string_view text, std::string_view suffix) {
  return text.size() >= suffix.size() && text.substr(text.size() - suffix.size()) == suffix;
}

inline bool is_one_of(std::string_view word, std::initializer_list<std::string_view> words) {
  return std::find(words.begin(), words.end(), word) != words.end();
}

inline std::string suffixed(std::string_view name, std::string_view suffix) {
  return std::string{name}.append(suffix);
}

inline std::string_view trimmed(std::string_view text) {
  constexpr std::string_view blanks = " \t\r\n";
  text.remove_prefix(std::min(text.find_first_not_of(blanks), text.size()));
  return text.substr(0, text.find_last_not_of(blanks) + 1);
}

/// ASCII only, whatever the host's locale.
inline std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = c >= 'A' && c <= 'Z' ? static_cast<char>(c - 'A' + 'a') : c;
  return lower;
}

/// Takes a line off `text`, with any kind of line break, and returns it without.
inline std::string_view take_line(std::string_view& text) {
  std::size_t length = 0;
  while (length < text.size() && text[length] != '\r' && text[length] != '\n') ++length;
  const std::string_view line = text.substr(0, length);
  text.remove_prefix(length);
  text.remove_prefix(starts_with(text, "\r\n") ? 2 : text.empty() ? 0 : 1);
  return line;
}

/// The items of a comma-separated list, without blanks around them or empty ones.
inline std::vector<std::string> list_items(std::string_view list) {
  std::vector<std::string> items;
  while (!list.empty()) {
    const std::string_view item = list.substr(0, list.find(','));
    if (!trimmed(item).empty()) items.emplace_back(trimmed(item));
    list.remove_prefix(std::min(item.size() + 1, list.size()));
  }
  return items;
}

/// The items without repeats, in order of first appearance.
template <class Items>
Items distinct(const Items& items) {
  std::set<typename Items::value_type> seen;
  Items kept;
  for (const auto& item : items) {
    if (seen.insert(item).second) kept.push_back(item);
  }
  return kept;
}

inline void append_item(std::string& list, std::string_view item,
                        std::string_view separator = ", ") {
  if (!list.empty()) list += separator;
  list += item;
}

template <class Strings>
std::string joined(const Strings& items, std::string_view separator = ", ") {
  std::string list;
  for (const auto& item : items) append_item(list, item, separator);
  return list;
}

/// "a, b and 3 more", so that a message stays short however many there are.
template <class Strings>
std::string listed(Strings items, std::size_t most = 5) {
  if (items.size() <= most) return joined(items);
  const std::size_t more = items.size() - most;
  items.resize(most);
  return joined(items) + " and " + std::to_string(more) + " more";
}

}  // namespace akin::detail
