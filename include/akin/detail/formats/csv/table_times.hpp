// Finds a plain table's times and calls where their headings are not akin's own.
#pragma once

#include <optional>
#include <string>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail::table {

/// Returns the unit, in nanoseconds, of a column such as `time (ms)` that holds the kernels' whole
/// time. It returns nothing for a minimum, a time per call, or a time without a unit.
inline std::optional<double> unit_of_total_time(const Column& column) {
  HeadingWords words{column.heading};
  std::optional<double> unit = words.take_time_unit();
  if (!unit) unit = nanoseconds_in(column.unit);
  const bool is_total =
      words.all().empty() ||
      words.consists_of({"time", "runtime", "walltime", "duration", "elapsed", "wall"},
                        {"total", "self", "exclusive", "kernel", "execution", "exec", "run",
                         "clock", "real", "in"});
  return is_total ? unit : std::nullopt;
}

inline bool holds_calls(const Column& column) {
  return HeadingWords{column.heading}.consists_of(
      {"calls", "ncalls", "reps", "instances", "invocations", "launches", "visits"},
      {"num", "number", "of", "n", "total", "kernel"});
}

/// Returns the one unknown column that passes the test, or null if there are none or several, or
/// if another column already has this meaning.
template <class Test>
Column* only_candidate(Columns& columns, Meaning meaning, Test test) {
  if (find_column(columns, meaning) != nullptr) return nullptr;
  Column* found = nullptr;
  for (Column& column : columns) {
    if (!column.is_unknown() || !test(column)) continue;
    if (found != nullptr) return nullptr;
    found = &column;
  }
  return found;
}

inline void find_times_and_calls(Columns& columns) {
  if (Column* time = only_candidate(columns, Meaning::seconds, unit_of_total_time)) {
    time->values.divide(1e9 / unit_of_total_time(*time).value_or(1e9));
    time->meaning = Meaning::seconds;
  }
  if (Column* calls = only_candidate(columns, Meaning::calls, holds_calls))
    calls->meaning = Meaning::calls;
}

}  // namespace akin::detail::table
