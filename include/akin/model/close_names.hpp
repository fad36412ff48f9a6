#pragma once

#include <algorithm>
#include <cctype>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/model/text.hpp>

namespace akin::detail {

inline std::string lower_case(std::string_view text) {
  std::string lower{text};
  for (char& c : lower) c = static_cast<char>(std::tolower(static_cast<unsigned char>(c)));
  return lower;
}

inline std::size_t edit_distance(std::string_view a, std::string_view b) {
  std::vector<std::size_t> row(b.size() + 1);
  for (std::size_t j = 0; j < row.size(); ++j) row[j] = j;
  for (const char letter : a) {
    std::size_t diagonal = row[0]++;
    for (std::size_t j = 1; j < row.size(); ++j) {
      const std::size_t replaced = diagonal + (letter == b[j - 1] ? 0 : 1);
      diagonal = row[j];
      row[j] = std::min({replaced, row[j] + 1, row[j - 1] + 1});
    }
  }
  return row.back();
}

/// The end of a message about a name that isn't known: the close names, or else some that exist.
inline std::string suggest(std::string_view wanted, const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_compared = 200;  // template names run to kilobytes
  const std::string target = lower_case(wanted.substr(0, longest_compared));
  std::multimap<std::size_t, std::string_view> close;
  for (const std::string_view name : known) {
    const std::string candidate = lower_case(name.substr(0, longest_compared));
    const std::size_t edits = edit_distance(target, candidate);
    if (edits <= 1 + target.size() / 4 || candidate.find(target) != std::string::npos) {
      close.emplace(edits, name);
    }
  }
  std::string list;
  std::size_t listed = 0;
  for (const auto& entry : close) {
    if (listed++ < 3) append_item(list, entry.second);
  }
  if (!close.empty()) return "did you mean " + list + "?";
  for (const std::string_view name : known) {
    if (listed++ < 8) append_item(list, name);
  }
  return known.empty() ? "there are none" : "there are " + list + (listed > 8 ? ", ..." : "");
}

}  // namespace akin::detail
