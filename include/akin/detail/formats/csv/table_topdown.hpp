// Finds the top-down shares among a plain table's columns, however they are spelt, and whether they
// are written as shares, as percentages or as counts of slots.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/features/presence.hpp>
#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/formats/impossible_topdown.hpp>
#include <akin/detail/formats/topdown_names.hpp>

namespace akin::detail::table {

/// Multiplexing puts a share off by a few percent, but never this far.
inline constexpr double beyond_a_share = 1.5;

inline bool says_percent(const Column& column) {
  return !column.has_percent_signs &&
         HeadingWords{column.heading + ' ' + column.unit}.has({"percent", "pct", "percentage"});
}

class TopdownColumns {
 public:
  explicit TopdownColumns(Columns& columns) : columns_{columns} {
    std::vector<std::pair<Column*, std::string>> shares;
    bool is_certain = false;
    bool says_bound = false;
    for (Column& column : columns) {
      const HeadingWords words = without_affixes(column);
      const auto feature = topdown_feature_named(joined(words.all(), "_"));
      if (!feature || !may_be_share(column)) continue;
      shares.emplace_back(&column, *feature);
      is_certain = is_certain || has_prefix(column) || words.has({"retiring"});
      says_bound = says_bound || words.has({"bound"});
    }
    // One column such as "memory_bound" may well be a flag or a score, and "frontend" and "backend"
    // may be the phases of a program.
    if (!is_certain && (shares.size() < 2 || !says_bound)) return;
    for (const auto& [column, feature] : shares) {
      column->name = feature;
      found_.push_back(column);
    }
    for (Column& column : columns) add_if_deeper(column);
    require_distinct(columns);
  }

  /// Turns the values into shares, and removes those of the rows where they are impossible.
  /// Returns those rows.
  std::vector<std::size_t> convert() {
    if (found_.empty()) return {};
    const std::optional<double> usual_total = median_total();
    if (usual_total > 100 * beyond_a_share) {
      divide_by_totals();
    } else {
      divide_percentages(usual_total);
    }
    fit_backend_parts();
    std::vector<std::size_t> impossible = drop_impossible_rows();
    if (!are_enough_for_set()) keep_as_columns();
    return impossible;
  }

 private:
  static bool may_be_share(const Column& column) {
    if (column.is_unknown()) return !HeadingWords{column.heading}.is_spread();
    return column.meaning == Meaning::feature && set_name(column.name) == topdown_set_name;
  }

  static bool has_prefix(const Column& column) {
    return HeadingWords{column.heading}.has({"topdown", "tma"});
  }

  /// Returns the words of the share's own name, as "l1 bound" for `any#topdown.l1_bound (%)`.
  static HeadingWords without_affixes(const Column& column) {
    std::string name;
    const HeadingWords heading = HeadingWords{column.heading}.without_average();
    for (const std::string& word : heading.all()) {
      const HeadingWords one{word};
      if (one.has({"topdown", "tma"})) {
        name.clear();
      } else if (!one.has({"percent", "pct", "percentage", "share", "fraction", "slots", "of"})) {
        append_item(name, word, " ");
      }
    }
    return HeadingWords{name};
  }

  /// The shares of the deeper levels are shown, but not compared, as they repeat their parents.
  void add_if_deeper(Column& column) {
    if (!may_be_share(column) || std::count(found_.begin(), found_.end(), &column) > 0) return;
    const HeadingWords words = without_affixes(column);
    const std::string name = joined(words.all(), "_");
    bool is_share = has_prefix(column) ? !name.empty() && !words.has({"info"})
                                       : words.all().size() > 1 && words.ends_in({"bound"});
    for (const char* known : {"fetch_latency", "fetch_bandwidth", "frontend_latency",
                              "frontend_bandwidth", "branch_mispredicts", "machine_clears",
                              "heavy_operations", "light_operations", "smt_contention"}) {
      is_share = is_share || name == known;
    }
    if (!is_share) return;
    column.name = std::string{topdown_set_name} + '.' + name;
    found_.push_back(&column);
  }

  [[nodiscard]] std::size_t rows() const { return found_.front()->values.size(); }

  [[nodiscard]] Column* find(std::string_view feature) const {
    for (Column* column : found_) {
      if (column->name == feature) return column;
    }
    return nullptr;
  }

  /// Returns a function that gives one row's values by their features' names.
  [[nodiscard]] auto values_in(std::size_t row) const {
    return [this, row](std::string_view feature) -> std::optional<double> {
      const Column* column = find(feature);
      return column != nullptr ? column->values[row] : std::nullopt;
    };
  }

  /// Returns the sum of the first level, or 0 if the row lacks a part of it.
  [[nodiscard]] double total(std::size_t row) const {
    const auto [sum, is_whole] = first_level_sum(values_in(row));
    return is_whole ? sum : 0;
  }

  [[nodiscard]] std::optional<double> median_total() const {
    std::vector<double> totals;
    for (std::size_t row = 0; row < rows(); ++row) {
      if (const double sum = total(row); sum > 0) totals.push_back(sum);
    }
    if (totals.empty()) return std::nullopt;
    const auto middle = totals.begin() + static_cast<std::ptrdiff_t>(totals.size() / 2);
    std::nth_element(totals.begin(), middle, totals.end());
    return *middle;
  }

  void divide_by_totals() {
    for (std::size_t row = 0; row < rows(); ++row) {
      const double slots = total(row);
      for (Column* column : found_) {
        const auto count = column->values[row];
        column->values.set(row, count && slots >= 1 ? std::optional{*count / slots} : std::nullopt);
      }
    }
  }

  /// All columns have one scale. The sum of a whole first level shows it best. Without that, a
  /// heading may show it, or a value that is too large for a share.
  void divide_percentages(std::optional<double> usual_total) {
    // A sum of 2 or 3 comes from broken counters, and is no sum of percentages.
    constexpr double least_sum_of_percentages = 10;
    bool are_percentages = usual_total > least_sum_of_percentages;
    for (Column* column : found_) {
      if (usual_total) break;
      const double largest = column->values.largest();
      if (largest > 100 * beyond_a_share) {
        fail(
            "'{}' has {:g}, which is no share or percentage; for counts of slots, give all four "
            "of the first level",
            column->heading, largest);
      }
      are_percentages = are_percentages || says_percent(*column) || largest > beyond_a_share;
    }
    for (Column* column : found_) {
      if (are_percentages && !column->has_percent_signs) column->values.divide(100);
    }
  }

  /// Memory bound and core bound may be on a scale of their own: shares beside percentages, or the
  /// reverse, or parts of backend bound and not of all slots. Their sums show that.
  void fit_backend_parts() {
    Column* memory = find("topdown.memory_bound");
    Column* core = find("topdown.core_bound");
    const Column* backend = find("topdown.backend_bound");
    if (memory == nullptr || core == nullptr || backend == nullptr) return;
    // Returns whether the two parts add up to `whole(row)` in each row that has all three.
    const auto add_up_to = [&](auto whole) {
      std::size_t complete = 0;
      for (std::size_t row = 0; row < rows(); ++row) {
        if (!memory->values[row] || !core->values[row] || !backend->values[row]) continue;
        const double sum = memory->values[row].value_or(0) + core->values[row].value_or(0);
        if (std::abs(sum - whole(row)) > 0.1 * whole(row)) return false;
        ++complete;
      }
      return complete > 0;
    };
    const auto backend_in = [&](std::size_t row) { return backend->values[row].value_or(0); };
    for (const bool is_of_backend : {false, true}) {
      for (const double scale : {1.0, 0.01, 100.0}) {
        if (!add_up_to(
                [&](std::size_t row) { return scale * (is_of_backend ? 1 : backend_in(row)); }))
          continue;
        for (Column* part : {memory, core}) {
          part->values.divide(scale);
          for (std::size_t row = 0; is_of_backend && row < rows(); ++row) {
            const auto share = part->values[row];
            part->values.set(row, share && backend->values[row]
                                      ? std::optional{*share * backend_in(row)}
                                      : std::nullopt);
          }
        }
        return;
      }
    }
  }

  std::vector<std::size_t> drop_impossible_rows() {
    // A table may come from an AMD core, whose shares leave out the slots of the sibling thread.
    constexpr double least_sum = 0.05;
    std::vector<std::size_t> dropped;
    for (std::size_t row = 0; row < rows(); ++row) {
      if (!are_impossible_topdown(values_in(row), least_sum)) continue;
      dropped.push_back(row);
      for (Column* column : found_) column->values.set(row, std::nullopt);
    }
    return dropped;
  }

  [[nodiscard]] bool are_enough_for_set() const {
    FeatureFlags present;
    for (const Feature& feature : topdown_set().features)
      present.push_back(find(feature.name) != nullptr);
    return stands_for_set(present, topdown_set());
  }

  /// Adds each share as a feature of the table too, since too few shares would not be compared.
  /// A column with akin's own name for the share is meant as a part of the set.
  void keep_as_columns() {
    Columns copies;
    for (const Column* column : found_) {
      const std::string key = key_of(column->heading);
      if (key == column->name) continue;
      Column& copy = copies.emplace_back(*column);
      copy.name = copy.heading = feature_name(suffixed(table_prefix, key));
    }
    found_.clear();
    columns_.insert(columns_.end(), copies.begin(), copies.end());
    require_distinct(columns_);
  }

  Columns& columns_;
  std::vector<Column*> found_;
};

}  // namespace akin::detail::table
