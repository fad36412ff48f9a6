// Finds a plain table's times and calls where their headings are not akin's own.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail::table {

/// What the heading of a column such as `self time (ms)` says.
class TimeHeading {
 public:
  explicit TimeHeading(const Column& column)
      : words_{HeadingWords{column.heading}.without_average()} {
    nanoseconds = words_.take_time_unit();
    if (!nanoseconds) nanoseconds = nanoseconds_in(column.unit);
  }

  /// Returns whether it is a time with a unit, and has no words of meaning but some of `allowed`.
  [[nodiscard]] bool is_time_of(HeadingWords::Words allowed) const {
    const HeadingWords rest =
        words_.without({"kernel", "execution", "exec", "run", "clock", "real", "in"})
            .without(allowed);
    const HeadingWords::Words times{"time", "runtime", "walltime", "duration", "elapsed", "wall"};
    return nanoseconds &&
           (rest.all().empty() ? !words_.has({"cpu", "gpu"}) : rest.consists_of(times, {}));
  }

  [[nodiscard]] bool has(HeadingWords::Words some) const { return words_.has(some); }

  std::optional<double> nanoseconds;  // the unit

 private:
  HeadingWords words_;
};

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

/// Gives the meaning to the one time whose heading has one of these words, or none if the list is
/// empty, and converts it to seconds. Returns the column, or null.
inline Column* take_time(Columns& columns, Meaning meaning, HeadingWords::Words words) {
  Column* time = only_candidate(columns, meaning, [&](const Column& column) {
    const TimeHeading heading{column};
    return heading.is_time_of(words) && (words.size() == 0 || heading.has(words));
  });
  if (time == nullptr) return nullptr;
  time->values.divide(1e9 / TimeHeading{*time}.nanoseconds.value_or(1e9));
  time->meaning = meaning;
  return time;
}

inline bool holds_calls(const Column& column) {
  return HeadingWords{column.heading}.consists_of(
      {"calls", "ncalls", "reps", "instances", "invocations", "launches", "visits"},
      {"num", "number", "of", "n", "total", "kernel"});
}

inline void find_times_and_calls(Columns& columns) {
  if (Column* calls = only_candidate(columns, Meaning::calls, holds_calls))
    calls->meaning = Meaning::calls;
  take_time(columns, Meaning::inclusive_seconds, {"inclusive", "inc", "incl", "cumulative"});
  if (take_time(columns, Meaning::seconds, {"self", "exclusive", "exc", "excl"}) != nullptr)
    take_time(columns, Meaning::inclusive_seconds, {"total"});
  take_time(columns, Meaning::seconds, {"total"});
  take_time(columns, Meaning::seconds, {});
  take_time(columns, Meaning::seconds, {"cpu", "gpu"});
  // Beside a number of calls, an "average time" is that of one call.
  Column* average = take_time(columns, Meaning::seconds, {"avg", "average", "mean"});
  const Column* calls = find_column(columns, Meaning::calls);
  if (average == nullptr || calls == nullptr) return;
  for (std::size_t row = 0; row < average->values.size(); ++row) {
    if (const auto seconds = average->values[row])
      average->values.set(row, *seconds * calls->values[row].value_or(1));
  }
}

}  // namespace akin::detail::table
