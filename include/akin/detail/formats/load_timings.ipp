// Reads what `portability` takes: profiles, the tables of ppbcc, RAJAPerf and the P3 Analysis
// Library, and tables of platforms.
#pragma once

#include <cstddef>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/io/load_any.hpp>
#include <akin/io/load_timings.hpp>
#include <akin/model/timings.hpp>

#include <akin/detail/formats/caliper/rank_files.hpp>
#include <akin/detail/formats/csv/sheet.hpp>
#include <akin/detail/formats/load_any.hpp>
#include <akin/detail/formats/portability/p3.hpp>
#include <akin/detail/formats/portability/platforms.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail::table {

inline double seconds_per(std::string_view unit) {
  if (const auto nanoseconds = nanoseconds_in(unit)) return *nanoseconds / 1e9;
  fail("'{}' is no unit of time, such as ns, us, ms or s", unit.substr(0, 40));
}

/// Reads ppbcc's results, which have a row for each measurement.
inline void read_long_form(Sheet& sheet, std::vector<Timing>& timings) {
  const std::size_t problem = sheet.column("Benchmark Problem");
  const std::size_t paradigm = sheet.column("Paradigm");
  const std::size_t hardware = sheet.column("Hardware");
  const std::size_t size = sheet.column("Problem Size");
  const std::size_t time = sheet.column("Wall Clock Time");
  const std::size_t unit = sheet.column("Time Unit");
  const std::size_t none = sheet.header().cells.size();
  const std::size_t description = sheet.find("Description").value_or(none);
  const std::size_t precision = sheet.find("Precision").value_or(none);
  sheet.for_each_row({size, time}, [&](const csv::Row& row) {
    Timing timing{
        sheet.text(row, problem), sheet.text(row, paradigm), sheet.text(row, hardware), {}};
    const std::string whose = timing.paradigm + " on " + timing.platform;
    timing.value = sheet.positive(row, time, whose) * seconds_per(sheet.text(row, unit));
    timing.size = sheet.positive(row, size, whose);
    if (!is_missing(row[description])) timing.description = sheet.text(row, description);
    if (!is_missing(row[precision])) {
      timing.precision = is_number(row[precision])
                             ? fmt::format("{:g}", sheet.positive(row, precision, whose))
                             : sheet.text(row, precision);
    }
    timings.push_back(std::move(timing));
  });
}

inline void read_code_counts(Sheet& sheet, std::vector<CodeCounts>& code) {
  const std::size_t name = sheet.column("Name");
  const std::size_t framework = sheet.column("Framework");
  std::vector<std::size_t> counts{sheet.column("SLOC")};
  for (const char* heading : {"n1", "n2", "N1", "N2"})
    counts.push_back(sheet.column(heading, false));
  sheet.for_each_row(counts, [&](const csv::Row& row) {
    const auto count = [&](std::size_t i) {
      return sheet.positive(row, counts[i], row[framework]);
    };
    code.push_back({sheet.text(row, name), sheet.text(row, framework), count(0), count(1), count(2),
                    count(3), count(4)});
    if (count(1) > count(3) || count(2) > count(4))
      throw Error{"n1 and n2 count distinct tokens, so they can't exceed N1 and N2"};
  });
}

inline void add_timings_of(std::vector<Run> runs, Timings& data) {
  Timings own = timings_of(Profile{std::move(runs)});
  for (Timing& timing : own.timings) data.timings.push_back(std::move(timing));
}

/// RAJAPerf's tables don't say where they were measured, so each is a platform of its own. That is
/// named by the whole path, since the files of all machines have the same name.
inline void read_rajaperf(const std::string& text, const std::string& path, Timings& data) {
  const std::string platform = std::filesystem::path{path}.replace_extension();
  std::map<std::string, int> tables_by_problem;
  for (std::vector<Run>& runs : rajaperf::read_timing_tables(text)) {
    // The shortest or longest pass must not be scored against a mean.
    const auto passes = runs.front().labels.find("passes");
    const std::string problem =
        passes == runs.front().labels.end() ? "RAJAPerf" : "RAJAPerf " + passes->second;
    const int number = ++tables_by_problem[problem];
    for (Run& run : runs) {
      run.labels["problem"] = problem;
      run.labels["platform"] = number == 1 ? platform : fmt::format("{} ({})", platform, number);
    }
    add_timings_of(std::move(runs), data);
  }
}

inline void read_timings(const std::string& text, const std::string& path, RankFiles& ranks,
                         Timings& data) {
  if (!looks_like_json(text) && !looks_like_caliper(text) && !ncu::gui_layout_of(text) &&
      !ncu::looks_like_ncu(text)) {
    if (rajaperf::looks_like_timing_report(text)) return read_rajaperf(text, path, data);
    if (auto runs = tools::read_any(text)) return add_timings_of(std::move(*runs), data);
    rajaperf::refuse_other_report(text);
    Sheet sheet{text};
    const std::string stem = std::filesystem::path{path}.stem();
    // A vector that grows holds its timings twice for a moment, and they are most of the memory.
    if (data.timings.empty()) data.timings.reserve(sheet.size());
    if (p3::looks_like_p3(sheet)) return p3::read_long_form(sheet, stem, data.timings);
    if (sheet.find("Paradigm") || sheet.find("Wall Clock Time"))
      return read_long_form(sheet, data.timings);
    if (sheet.find("Framework") || sheet.find("SLOC")) return read_code_counts(sheet, data.code);
    if (!sheet.find("kernel") && !sheet.find("seconds"))
      return read_platforms_by_model(sheet, stem, data.timings);
  }
  add_timings_of(ranks.without_ranks(parse_any(text)), data);
}

}  // namespace akin::detail::table

namespace akin {

AKIN_API Timings load_timings(const std::vector<std::string>& paths) {
  Timings data;
  detail::RankFiles ranks;
  for (const std::string& path : paths) {
    detail::parse_file(path, [&](const std::string& text) {
      detail::table::read_timings(text, path, ranks, data);
    });
  }
  detail::table::add_timings_of(std::move(ranks).jobs(), data);
  return data;
}

AKIN_API Timings load_timings(std::initializer_list<std::string> paths) {
  return load_timings(std::vector<std::string>(paths));
}

}  // namespace akin
