// Detects a file's format and parses it. The format is recognised by the content, and not by the
// file's name.
#pragma once

#include <initializer_list>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/formats/caliper/json_split.hpp>
#include <akin/detail/formats/caliper/other_outputs.hpp>
#include <akin/detail/formats/caliper/reader.hpp>
#include <akin/detail/formats/csv/table_reader.hpp>
#include <akin/detail/formats/json/reader.hpp>
#include <akin/detail/formats/ncu/gui_reader.hpp>
#include <akin/detail/formats/ncu/reader.hpp>
#include <akin/detail/formats/portability/rajaperf.hpp>
#include <akin/detail/formats/portability/refusals.hpp>
#include <akin/detail/formats/tools/reader.hpp>
#include <akin/detail/support/read_file.hpp>

namespace akin::detail {

inline std::vector<Run> parse_any(const std::string& text) {
  if (looks_like_caliper(text)) return {caliper::Reader{}.read(text)};
  if (caliper::looks_like_json_split(text)) return {caliper::JsonSplitReader{text}.read()};
  if (looks_like_json(text) && !tools::is_tools_json(text)) {
    caliper::refuse_other_outputs(text);
    return parse_json_profile(text);
  }
  if (const auto layout = ncu::gui_layout_of(text)) return {ncu::GuiReader{*layout}.read(text)};
  if (ncu::looks_like_ncu(text)) return {ncu::Reader{}.read(text)};
  if (rajaperf::looks_like_timing_report(text)) return rajaperf::read_runs(text);
  if (auto runs = tools::read_any(text)) return std::move(*runs);
  caliper::refuse_other_outputs(text);
  rajaperf::refuse_other_report(text);
  refuse_portability_table(text);
  // JSON, XML and Caliper files have commas too. One with a stray line at its top must not be taken
  // for a table.
  const bool is_other = (starts_with(text, "[") && ends_with(trimmed(text), "]")) ||
                        (starts_with(text, "<") && ends_with(trimmed(text), ">")) ||
                        text.find("\n__rec=") != std::string::npos ||
                        text.find("\"akin-profile\"") != std::string::npos;
  const auto separator = is_other ? std::nullopt : table::separator_of(text);
  if (separator) return table::Reader{text, *separator}.runs();
  fail("it is no akin profile, Caliper file, known tool's output or CSV table: {}",
       beginning_of(text));
}

/// Reads a file in any format. A program that the file doesn't name is named after the file.
inline std::vector<Run> runs_in_file(const std::string& path) {
  std::vector<Run> runs = parse_file(path, parse_any);
  tools::name_programs(runs, path);
  return runs;
}

}  // namespace akin::detail
