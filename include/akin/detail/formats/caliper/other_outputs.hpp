// Recognises the outputs of Caliper that akin doesn't read, so that none is taken for a table. They
// lack the globals that tell experiments apart, or the exact names of regions and attributes.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/formats/caliper/metrics.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail::caliper {

/// Looks for the heading of a report, which the program's own output may precede.
inline bool looks_like_report(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!starts_with(line, "Path ") || line.find_first_of(",;|\t") != std::string_view::npos)
      continue;
    if (has_part(lower_case(line), "time")) return true;
  }
  return false;
}

inline bool looks_like_json_records(std::string_view text) {
  constexpr std::size_t enough_for_some_records = 10'000;
  const std::string_view start = trimmed(text).substr(0, enough_for_some_records);
  if (!starts_with(start, "[") && !starts_with(start, "{")) return false;
  if (has_part(text, "\"akin-profile\"")) return false;
  return has_part(start, "\"path\"") && has_part(lower_case(start), "time");
}

/// Looks for lines such as `region=main,sum#time.duration=1.5`.
inline bool looks_like_expanded_records(std::string_view text) {
  text = trimmed(text);
  const std::string_view line = take_line(text);
  return has_part(line, "time.duration=") || has_part(line, "time.duration.ns=");
}

/// Throws if the text is one of these outputs.
inline void refuse_other_outputs(std::string_view text) {
  const char* format = looks_like_json_records(text)       ? "json format"
                       : looks_like_expanded_records(text) ? "expand format"
                       : looks_like_report(text)           ? "table for people to read"
                                                           : nullptr;
  if (format == nullptr) return;
  fail(
      "it looks like Caliper's {}, and akin reads Caliper's cali and json-split formats; record "
      "with CALI_CONFIG=hatchet-region-profile,output.format=cali, or give akin the .cali file "
      "that this was made from",
      format);
}

}  // namespace akin::detail::caliper
