// Reads a plain CSV file with one row per kernel, for `load_any`.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <nlohmann/json.hpp>
#include <numeric>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_columns.hpp>
#include <akin/detail/formats/csv/table_numbers.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::table {

/// Throws unless the name is valid UTF-8. Saving a profile replaces invalid bytes, so names that
/// differ only in those would become equal.
inline void require_utf8(const std::string& name) try {
  static_cast<void>(nlohmann::json(name).dump());
} catch (const nlohmann::json::type_error&) {
  throw Error{"the kernel's name isn't UTF-8; save the file in that encoding"};
}

class Reader {
 public:
  Reader(std::string_view text, char separator) : separator_{separator} {
    csv::for_each_row(text, separator, [&](csv::Row row) {
      if (!is_comment(row)) return rows_.push_back(std::move(row));
      if (has_number(row)) notes_.push_back(row.cells.front());
    });
    const auto header = rows_.begin() + static_cast<std::ptrdiff_t>(header_among(rows_));
    header_ = *header;
    if (starts_with(header_[0], "#") && header_[0] != "#") header_.cells[0].erase(0, 1);
    rows_.erase(rows_.begin(), header + 1);
    drop_rows_without_kernels();
    if (rows_.empty()) throw Error{"its table has a header, but no kernels"};
    const auto first = std::find_if(rows_.begin(), rows_.end(), has_number);
    if (first == rows_.end()) throw Error{no_numbers};
    names_ = column_of_names(header_, *first);
    at_line(header_.line, [&] { columns_ = columns_of(header_, names_); });
    at_line(rows_.front().line, [&] { drop_units(); });
    for (const csv::Row& row : rows_) at_line(row.line, [&] { check_width(row); });
    drop_text_columns();
    find_decimal_mark();
    drop_total();
    warn_of_missing_times();
  }

  std::vector<Run> runs() {
    std::vector<Run> runs;
    std::map<std::pair<Labels, std::string_view>, std::size_t> places;
    std::map<std::pair<std::size_t, std::string>, std::size_t> lines;
    for (const csv::Row& row : rows_) {
      at_line(row.line, [&] {
        const auto [place, is_new_run] = places.emplace(run_of(row), runs.size());
        if (is_new_run) runs.push_back({place->first.first, {}, {}, warnings_});
        const Kernel& kernel = runs[place->second].kernels.emplace_back(kernel_of(row));
        const auto [earlier, is_new] =
            lines.emplace(std::pair{place->second, kernel.name}, row.line);
        if (is_new) return;
        fail("'{}' is in line {} too; tell repeats apart by a column 'run'", kernel.name,
             earlier->second);
      });
    }
    return runs;
  }

 private:
  [[nodiscard]] bool has_numbers(std::size_t column) const {
    return columns_[column].meaning >= Meaning::calls;
  }

  [[nodiscard]] bool has_heading(Meaning meaning) const {
    return std::any_of(columns_.begin(), columns_.end(),
                       [=](const Column& column) { return column.meaning == meaning; });
  }

  /// Removes notes, and any repeat of the header where files were concatenated.
  void drop_rows_without_kernels() {
    const auto is_like = [](const std::string& a, const std::string& b) {
      return key_of(a) == key_of(b);
    };
    const auto is_no_kernel = [&](const csv::Row& row) {
      const bool is_note =
          width_of(row) == 1 || (row.cells.size() < width_of(header_) && !has_number(row));
      if (is_note) notes_.push_back(row.cells.front());
      return is_note || std::equal(row.cells.begin(), row.cells.end(), header_.cells.begin(),
                                   header_.cells.end(), is_like);
    };
    rows_.erase(std::remove_if(rows_.begin(), rows_.end(), is_no_kernel), rows_.end());
    if (!notes_.empty())
      warn("ignored_rows", "comments and rows without values are left out", notes_);
  }

  /// Removes a row of units under the header. Throws if it gives a time in a unit other than
  /// seconds.
  void drop_units() {
    const csv::Row& units = rows_.front();
    if (!holds_units(units, names_)) return;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Meaning meaning = columns_[i].meaning;
      if (meaning != Meaning::seconds && meaning != Meaning::inclusive_seconds) continue;
      const std::size_t letter = units[i].find_first_not_of("([-");
      if (letter == std::string_view::npos || units[i][letter] == 's') continue;
      fail("'{}' is in '{}', but must be in seconds", header_[i], units[i]);
    }
    rows_.erase(rows_.begin());
  }

  void check_width(const csv::Row& row) const {
    if (width_of(row) > columns_.size()) {
      fail("the row has {} cells, and the header {}; put a name or a number with '{}' in quotes",
           width_of(row), columns_.size(), separator_);
    }
    if (row.cells.size() < columns_.size()) {
      fail("the row has {} of {} cells; leave the cell of a missing value empty", row.cells.size(),
           columns_.size());
    }
    for (std::size_t i = names_ + 1; i < columns_.size(); ++i) {
      if (header_[i].empty() && is_number(row[i]))
        fail("column {} has numbers, but no heading", i + 1);
    }
  }

  void drop_text_columns() {
    std::vector<std::string> dropped;
    bool has_any = false;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!has_numbers(i)) continue;
      const auto any = [&](bool (*test)(std::string_view)) {
        return std::any_of(rows_.begin(), rows_.end(),
                           [&](const auto& row) { return test(row[i]); });
      };
      if (any(is_number)) {
        has_any = true;
      } else if (any(is_text)) {
        dropped.emplace_back(header_[i]);
        columns_[i].meaning = Meaning::none;
      }
    }
    if (!has_any) throw Error{no_numbers};
    if (!dropped.empty()) warn("ignored_columns", "columns without numbers are left out", dropped);
  }

  void find_decimal_mark() {
    std::vector<std::size_t> numbers;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (has_numbers(i)) numbers.push_back(i);
    }
    mark_ = decimal_mark_of(rows_, numbers, separator_);
  }

  /// Removes a last row of totals. A kernel may be called "sum", so the name is not enough: some
  /// column must hold the sum of the rows above. The other columns may hold means.
  void drop_total() {
    const csv::Row& last = rows_.back();
    const std::string name = lower_case(last[names_].substr(0, last[names_].find(':')));
    if (name != "total" && name != "totals" && name != "grand total" && name != "sum") return;
    bool has_sum = false;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (!has_numbers(i) || !is_number(last[i])) continue;
      std::vector<double> values;
      for (const csv::Row& row : rows_) {
        at_line(row.line, [&] { values.push_back(number_at(row, i).value_or(0)); });
      }
      const double stated = values.back();
      values.pop_back();
      if (values.size() < 2) return;
      const double sum = std::accumulate(values.begin(), values.end(), 0.0);
      const auto [least, most] = std::minmax_element(values.begin(), values.end());
      const bool is_sum =
          std::abs(sum - stated) <= 0.01 * std::max({std::abs(sum), *most, -*least});
      if (!is_sum && (stated < *least || stated > *most)) return;
      has_sum = has_sum || (is_sum && stated != 0);
    }
    if (!has_sum) return;
    warn("ignored_rows", "the row of totals is left out", {std::string{last[names_]}});
    rows_.pop_back();
  }

  void warn_of_missing_times() {
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].meaning != Meaning::seconds) continue;
      std::vector<std::string> untimed;
      for (const csv::Row& row : rows_) {
        if (is_missing(row[i])) untimed.emplace_back(csv::unguarded(row[names_]));
      }
      if (untimed.empty() || untimed.size() == rows_.size()) continue;
      warn("missing_times", "kernels without seconds count as taking none", untimed);
    }
  }

  [[nodiscard]] std::optional<double> number_at(const csv::Row& row, std::size_t column) const {
    return number_in(row[column], header_[column], mark_);
  }

  /// Returns a label's value. The label `size` is a number, so any digit grouping is removed from
  /// it.
  [[nodiscard]] std::string label_at(const csv::Row& row, std::size_t column) const {
    const std::string_view cell = csv::unguarded(row[column]);
    const bool is_plain = mark_ == '.' ? parse_number<double>(cell).has_value()
                                       : cell.find_first_not_of(digits) == std::string_view::npos;
    const auto size =
        columns_[column].name == "size" && !is_plain ? parse_grouped(cell, mark_) : std::nullopt;
    return size ? fmt::format("{:.15g}", *size) : std::string{cell};
  }

  /// Returns what identifies the row's run: its labels, and its cell in the column `run`.
  [[nodiscard]] std::pair<Labels, std::string_view> run_of(const csv::Row& row) const {
    std::pair<Labels, std::string_view> run;
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      if (columns_[i].meaning == Meaning::run) run.second = row[i];
      if (columns_[i].meaning != Meaning::label || row[i].empty()) continue;
      run.first[columns_[i].name] = label_at(row, i);
    }
    return run;
  }

  [[nodiscard]] Kernel kernel_of(const csv::Row& row) const {
    if (row[names_].empty()) throw Error{"the row has values, but no kernel's name"};
    Kernel kernel;
    kernel.name = csv::unguarded(row[names_]);
    require_utf8(kernel.name);
    Batch& batch = kernel.batches.emplace_back();
    for (std::size_t i = 0; i < columns_.size(); ++i) {
      const Column& column = columns_[i];
      const std::optional<double> value = has_numbers(i) ? number_at(row, i) : std::nullopt;
      if (!value) continue;
      if (column.meaning == Meaning::feature) {
        constexpr double beyond_a_share = 1.5;
        if (column.name == topdown_set().features.front().name && *value > beyond_a_share) {
          fail("{} is {}, but is a share; write percentages with %", column.name, *value);
        }
        batch.counts[column.name] = column.weight * *value;
        batch.counts[suffixed(column.name, weight_suffix)] = column.weight;
        continue;
      }
      if (*value < 0) fail("{} is {}, but can't be negative", column.name, *value);
      if (column.meaning == Meaning::calls) kernel.calls = batch.calls = *value;
      if (column.meaning == Meaning::seconds) kernel.seconds = batch.seconds = *value;
      if (column.meaning == Meaning::inclusive_seconds) kernel.inclusive_seconds = *value;
    }
    if (kernel.seconds > 0 && has_heading(Meaning::run)) weigh_by_time(batch);
    kernel.inclusive_seconds = std::max(kernel.inclusive_seconds, kernel.seconds);
    return kernel;
  }

  /// Weights the features by the kernel's time, so that repeats are pooled as those of any other
  /// format are. A set with a `least_evidence` keeps the weight that satisfies it.
  void weigh_by_time(Batch& batch) const {
    for (const Column& column : columns_) {
      const auto count = batch.counts.find(column.name);
      if (column.meaning != Meaning::feature || column.weight != 1 || count == batch.counts.end())
        continue;
      count->second *= batch.seconds;
      batch.counts[suffixed(column.name, weight_suffix)] = batch.seconds;
    }
  }

  void warn(const char* code, const char* what, std::vector<std::string> names) {
    warnings_.push_back({code, fmt::format("{}: {}", what, listed(std::move(names)))});
  }

  char separator_;
  char mark_ = '.';
  csv::Row header_;
  std::vector<csv::Row> rows_;
  std::size_t names_ = 0;  // the index of the column of kernel names
  std::vector<Column> columns_;
  std::vector<std::string> notes_;
  std::vector<Warning> warnings_;
};

}  // namespace akin::detail::table
