// Reads every format that akin knows. A file's content says which it is, not its name.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/reader.hpp>
#include <akin/detail/formats/csv/table_reader.hpp>
#include <akin/detail/formats/json/reader.hpp>
#include <akin/detail/formats/ncu/reader.hpp>
#include <akin/detail/support/read_file.hpp>

namespace akin::detail {

inline std::vector<Run> parse_any(const std::string& text) {
  if (looks_like_json(text)) return parse_json_profile(text);
  if (looks_like_caliper(text)) return {caliper::Reader{}.read(text)};
  if (ncu::looks_like_ncu(text)) return {ncu::Reader{}.read(text)};
  // Other formats have commas too, and a stray line at their top shouldn't make tables of them.
  const bool is_other = (starts_with(text, "[") && ends_with(trimmed(text), "]")) ||
                        (starts_with(text, "<") && ends_with(trimmed(text), ">")) ||
                        text.find("\n__rec=") != std::string::npos ||
                        text.find("\"akin-profile\"") != std::string::npos;
  if (const auto separator = is_other ? std::nullopt : table::separator_of(text))
    return table::Reader{text, *separator}.runs();
  fail("it is no akin profile, Caliper .cali file or CSV table: {}", beginning_of(text));
}

}  // namespace akin::detail
