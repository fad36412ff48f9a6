// Reads a table with a row for each platform and a column for each programming model.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/sheet.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/model/timings.hpp>

namespace akin::detail::table {

/// The column whose heading says that it names platforms. Otherwise it is the first, which then
/// must not hold numbers.
inline std::size_t column_of_platforms(const Sheet& sheet) {
  const csv::Row& header = sheet.header();
  if (has_number(header)) fail("line {} has numbers, but no header stands above it", header.line);
  for (const char* heading :
       {"platform", "device", "hardware", "machine", "system", "gpu", "cpu"}) {
    if (const auto column = sheet.find(heading)) return *column;
  }
  std::size_t first = 0;
  while (header[first].empty() && !is_text(sheet.first_row()[first])) ++first;
  if (is_one_of(csv::plain_heading(header[first]),
                {"model", "programming model", "application", "variant"}))
    throw Error{"its rows are models; turn it, so that they are platforms"};
  if (!is_text(sheet.first_row()[first]))
    throw Error{"no column names the platforms; head one 'Platform'"};
  return first;
}

/// What the heading of a model's column says, as `omp (ms)` or `Kokkos [GB/s]` do.
struct ModelColumn {
  ModelColumn(std::size_t column, const std::string& heading) : index{column}, name{heading} {
    HeadingWords words{heading};
    if (is_bookkeeping(heading) && !is_time_heading(words))
      fail("'{}' is no programming model; a table of platforms has only a column for each",
           heading);
    is_rate = words.ends_in({"gflops", "tflops", "mflops", "bandwidth"});
    if (const auto unit = words.take_time_unit()) {
      is_rate = !is_time_heading(HeadingWords{heading});
      if (!is_rate) seconds = *unit / 1e9;
    }
    const std::size_t bracket = heading.find_last_of("([");
    if ((is_rate || seconds) && bracket != std::string::npos && bracket > 0)
      name = trimmed(std::string_view{heading}.substr(0, bracket));
  }

  std::size_t index;
  std::string name;
  std::optional<double> seconds;  // the unit, if it is one of time
  bool is_rate = false;
};

/// An empty cell could be a mistake, so an unsupported platform needs a mark such as X.
inline void read_platforms_by_model(Sheet& sheet, const std::string& problem,
                                    std::vector<Timing>& timings) {
  const csv::Row& header = sheet.header();
  const std::size_t names = column_of_platforms(sheet);
  const auto require_no_summary = [](std::string_view name) {
    if (is_one_of(csv::plain_heading(name),
                  {"total", "sum", "average", "mean", "geomean", "median", "best", "peak", "year"}))
      fail("'{}' is no platform or model; take it out", name);
  };
  std::vector<std::size_t> numbers;
  std::vector<ModelColumn> models;
  for (std::size_t i = 0; i < width_of(header); ++i) {
    require_no_summary(header[i]);
    if (i == names || is_heading_of_row_numbers(key_of(header[i]))) continue;
    numbers.push_back(sheet.column(header[i]));
    models.emplace_back(i, sheet.text(header, i));
  }
  sheet.for_each_row(numbers, [&](const csv::Row& row) {
    const std::string platform = sheet.text(row, names);
    require_no_summary(platform);
    for (const ModelColumn& model : models) {
      const std::string_view cell = row[model.index];
      if (cell.empty())
        fail("'{}' of {} is missing; write X if it is unsupported", model.name, platform);
      Timing& timing = timings.emplace_back(Timing{problem, model.name, platform, std::nullopt});
      timing.is_seconds = model.seconds.has_value();
      timing.is_rate = model.is_rate;
      if (lower_case(cell) != "x" && !is_missing(cell))
        timing.value = sheet.positive(row, model.index, platform) * model.seconds.value_or(1);
    }
  });
}

}  // namespace akin::detail::table
