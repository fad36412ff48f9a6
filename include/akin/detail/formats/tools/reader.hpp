// Recognises the files of other performance tools, and reads them or refuses them by name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string_view>
#include <vector>

#include <akin/detail/formats/tools/benchmark/reader.hpp>
#include <akin/detail/formats/tools/gpu_tables.hpp>
#include <akin/detail/formats/tools/likwid/reader.hpp>
#include <akin/detail/formats/tools/perf/reader.hpp>
#include <akin/detail/formats/tools/program_names.hpp>
#include <akin/detail/formats/tools/refused_cpu_formats.hpp>
#include <akin/detail/formats/tools/table_reader.hpp>
#include <akin/detail/formats/tools/toplev.hpp>
#include <akin/detail/formats/tools/vtune.hpp>

namespace akin::detail::tools {

inline void refuse_if_among(std::string_view text, const std::vector<RefusedFormat>& formats) {
  const std::string_view start = text.substr(0, std::size_t{1} << 16);
  const auto occurs = [&](std::string_view mark) {
    return start.find(mark) != std::string_view::npos;
  };
  for (const RefusedFormat& format : formats) {
    if (std::all_of(format.marks.begin(), format.marks.end(), occurs))
      fail("it is {}; {}", format.what, format.remedy);
  }
}

/// Returns whether a text that starts as JSON does is another tool's, and no akin profile.
inline bool is_tools_json(std::string_view text) {
  std::string_view rest = trimmed(text);
  const std::string_view first = take_line(rest);
  const bool is_profile = first.find("\"akin-profile\"") != std::string_view::npos;
  return benchmark::looks_like_json(text) || (perf::is_json_line(first) && !is_profile);
}

/// Returns the runs in another tool's file, or nothing if akin doesn't know the format. Throws if
/// it knows the format, but can't use it.
inline std::optional<std::vector<Run>> read_any(std::string_view text) {
  if (auto runs = read_tables(text, gpu_tables())) return runs;
  if (auto runs = read_tables(text, vtune::tables())) return runs;
  if (benchmark::looks_like_json(text)) return benchmark::read_json(text);
  for (const auto read : {benchmark::read_csv, likwid::read, toplev::read, perf::read}) {
    auto runs = read(text);
    if (!runs) continue;
    warn_of_unnamed_repeats(*runs);
    return runs;
  }
  read_tables(text, refused_cpu_tables());
  refuse_if_among(text, refused_cpu_formats());
  refuse_if_among(text, refused_gpu_formats());
  return std::nullopt;
}

}  // namespace akin::detail::tools
