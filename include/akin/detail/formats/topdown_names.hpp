// Recognises the names that other tools give to the top-down shares.
#pragma once

#include <algorithm>
#include <cctype>
#include <iterator>
#include <optional>
#include <string>
#include <string_view>
#include <utility>

#include <akin/detail/support/text.hpp>

namespace akin::detail {

/// Returns akin's name for a share of the `topdown` set, or nothing if `name` is none of the six.
/// It knows the spellings of Caliper, Thicket, perf, toplev, LIKWID and VTune, such as
/// `any#topdown.fe_bound`, `tma_retiring` and `Back End [%]`. Case and punctuation don't matter.
inline std::optional<std::string> topdown_feature_named(std::string_view name) {
  std::string letters;
  const std::string lower = lower_case(name.substr(name.rfind('#') + 1));
  std::copy_if(lower.begin(), lower.end(), std::back_inserter(letters),
               [](unsigned char c) { return std::isalnum(c) != 0; });
  std::string_view word = letters;
  for (const std::string_view prefix : {"topdown", "tma"}) {
    if (starts_with(word, prefix)) word.remove_prefix(prefix.size());
  }
  for (const auto& [spelling, feature] : {std::pair{"retiring", "retiring"},
                                          {"frontendbound", "frontend_bound"},
                                          {"frontend", "frontend_bound"},
                                          {"febound", "frontend_bound"},
                                          {"badspeculation", "bad_speculation"},
                                          {"badspec", "bad_speculation"},
                                          {"speculation", "bad_speculation"},
                                          {"backendbound", "backend_bound"},
                                          {"backend", "backend_bound"},
                                          {"bebound", "backend_bound"},
                                          {"memorybound", "memory_bound"},
                                          {"membound", "memory_bound"},
                                          {"backendboundmemorybound", "memory_bound"},
                                          {"backendboundmemory", "memory_bound"},
                                          {"backendboundbymemory", "memory_bound"},
                                          {"corebound", "core_bound"},
                                          {"backendboundcorebound", "core_bound"},
                                          {"backendboundcpu", "core_bound"},
                                          {"backendboundbycpu", "core_bound"}}) {
    if (word == spelling) return std::string{"topdown."} + feature;
  }
  return std::nullopt;
}

}  // namespace akin::detail
