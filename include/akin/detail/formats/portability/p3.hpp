// Reads the long form of Intel's P3 Analysis Library, which has a row for each measurement.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/formats/csv/sheet.hpp>
#include <akin/model/timings.hpp>

namespace akin::detail::p3 {

inline bool looks_like_p3(const table::Sheet& sheet) {
  const bool has_roles = sheet.find("application") && sheet.find("platform");
  if (sheet.find("fom")) return has_roles || sheet.find("problem") || sheet.find("coverage_key");
  return has_roles && (sheet.find("app eff") || sheet.find("arch eff"));
}

/// Returns the columns in which repeats of one measurement must agree. That is all but those that
/// name the measurement, hold its results, or number rows or repeats.
inline std::vector<std::size_t> columns_of_conditions(const csv::Row& header) {
  constexpr std::array<std::string_view, 17> others{
      "problem", "application", "platform",   "fom",        "app eff",  "arch eff",
      "",        "#",           "id",         "unnamed: 0", "run",      "rep",
      "repeat",  "sample",      "repetition", "trial",      "iteration"};
  std::vector<std::size_t> columns;
  for (std::size_t i = 0; i < table::width_of(header); ++i) {
    if (std::find(others.begin(), others.end(), csv::plain_heading(header[i])) == others.end())
      columns.push_back(i);
  }
  return columns;
}

/// Reads the rows. The figure of merit has no unit, and the library takes a lower one for better
/// unless it is told otherwise, as akin does. `usual_problem` names the problem if no column does.
inline void read_long_form(table::Sheet& sheet, const std::string& usual_problem,
                           std::vector<Timing>& timings) {
  if (!sheet.find("fom")) {
    throw Error{
        "it has the P3 Analysis Library's efficiencies, but not the column 'fom' that they come "
        "from"};
  }
  if (!sheet.find("application") || !sheet.find("platform")) {
    throw Error{
        "it is the P3 Analysis Library's data before its projection; head the columns that have "
        "those roles 'problem', 'application' and 'platform'"};
  }
  const std::optional<std::size_t> problem = sheet.find("problem");
  const std::size_t application = sheet.column("application");
  const std::size_t platform = sheet.column("platform");
  const std::size_t fom = sheet.column("fom");
  const std::vector<std::size_t> conditions = columns_of_conditions(sheet.header());
  std::map<std::string, std::vector<std::string>> first_conditions;  // by measurement
  sheet.for_each_row({fom}, [&](const csv::Row& row) {
    Timing timing{problem ? sheet.text(row, *problem) : usual_problem, sheet.text(row, application),
                  sheet.text(row, platform), std::nullopt, false};
    const std::string whose = timing.paradigm + " on " + timing.platform;
    // The library gives an efficiency of zero for a figure that is missing or zero.
    if (!table::is_missing(row[fom]) && parse_number<double>(row[fom]) != 0.0)
      timing.value = sheet.positive(row, fom, whose);
    for (std::size_t i = 0; i < conditions.size(); ++i) {
      std::vector<std::string>& first =
          first_conditions[timing.problem + '\0' + timing.paradigm + '\0' + timing.platform];
      if (i == first.size()) first.emplace_back(row[conditions[i]]);
      if (first[i] == row[conditions[i]]) continue;
      fail(
          "{} has an earlier row with another '{}'; keep one of the rows, tell them apart by "
          "'problem', 'application' or 'platform', or remove that column if they are repeats",
          whose, sheet.header()[conditions[i]]);
    }
    timings.push_back(std::move(timing));
  });
}

}  // namespace akin::detail::p3
