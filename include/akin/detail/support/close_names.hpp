// Suggests the names that a user may have meant by one that doesn't exist.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/support/format.hpp>
#include <akin/detail/support/text.hpp>

namespace akin::detail {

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

/// Returns the end of a message about an unknown name. It lists the names that are close to it, or
/// else some of those that exist.
inline std::string suggest(std::string_view wanted, const std::vector<std::string_view>& known) {
  constexpr std::size_t longest_compared = 200;  // template names run to kilobytes
  constexpr std::size_t far = 2 * longest_compared;
  const std::string target = lower_case(wanted.substr(0, longest_compared));
  std::vector<std::size_t> edits(known.size());
  for (std::size_t i = 0; i < known.size(); ++i) {
    const std::string candidate = lower_case(known[i].substr(0, longest_compared));
    edits[i] = edit_distance(target, candidate);
    if (edits[i] > 1 + target.size() / 4 && candidate.find(target) == std::string::npos) {
      edits[i] = far;
    }
  }
  std::string list;
  for (std::size_t most = 0, listed = 0; most < far; ++most) {
    for (std::size_t i = 0; i < known.size(); ++i) {
      if (edits[i] == most && listed++ < 3) append_item(list, known[i]);
    }
  }
  if (!list.empty()) return fmt::format("did you mean {}?", list);
  if (known.empty()) return "there are none";
  for (std::size_t i = 0; i < known.size() && i <= 8; ++i) {
    append_item(list, i < 8 ? known[i] : "...");
  }
  return fmt::format("there are {}", list);
}

}  // namespace akin::detail
