// Turns a plain table's counts of hardware events into rates. The counts themselves grow with the
// length of a run, so they would group kernels by that.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/formats/raw_events.hpp>

namespace akin::detail::table {

/// A column whose values are all smaller holds no counts of events, but perhaps their shares.
inline constexpr double least_count = 1000;

inline bool holds_counts(const Column& column) {
  return column.values.are_whole() && column.values.largest() >= least_count &&
         !HeadingWords{column.heading}.has(
             {"per", "rate", "ratio", "bandwidth", "set", "size", "footprint", "memory", "rss"});
}

/// If the table counts cycles and instructions, this replaces the events that akin knows by the
/// features that they give, and divides any other count by the instructions.
inline void convert_events(Columns& columns) {
  const auto find_event = [&](const char* key) -> const Column* {
    for (const Column& column : columns) {
      if (column.is_unknown() && event_key(column.heading) == key &&
          column.values.largest() >= least_count)
        return &column;
    }
    return nullptr;
  };
  const Column* instructions = find_event("instructions");
  if (instructions == nullptr || find_event("cycles") == nullptr) return;
  std::vector<Column*> counts;
  std::vector<const Column*> others;  // the counts that give none of akin's features
  for (Column& column : columns) {
    if (!column.is_unknown()) continue;
    // perf's cache-misses is of a different level on different CPUs.
    const bool is_known = &column == instructions || (is_raw_event(column.heading) &&
                                                      event_key(column.heading) != "cachemisses");
    if (!is_known && (!holds_counts(column) || is_bookkeeping(column.heading))) continue;
    counts.push_back(&column);
    if (!is_known) others.push_back(&column);
  }
  DerivedColumns derived{instructions->values.size()};
  for (std::size_t row = 0; row < instructions->values.size(); ++row) {
    Counts events;
    for (const Column* column : counts) {
      if (const auto value = column->values[row]; value >= 0)
        events[column->heading] = value.value_or(0);
    }
    const Counts features = counts_from_events(events);
    for (const FeatureSet* set : {&topdown_set(), &counters_set()}) {
      for (const Feature& feature : set->features)
        derived.set(feature.name, row, feature_value(features, feature));
    }
    const double executed = instructions->values[row].value_or(0);
    for (const Column* column : others) {
      const auto value = column->values[row];
      if (!value || executed < 1) continue;
      derived.set(column->name + "_per_instruction", row, *value / executed);
    }
  }
  for (Column* column : counts) column->meaning = Meaning::none;
  std::move(derived).add_to(columns);
}

}  // namespace akin::detail::table
