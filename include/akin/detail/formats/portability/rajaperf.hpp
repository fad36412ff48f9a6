// Reads the timing tables of the RAJA Performance Suite, and refuses its other reports by name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_numbers.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::rajaperf {

inline constexpr std::string_view timing_title = "Runtime Report (sec.)";
inline constexpr std::size_t bytes_searched = std::size_t{1} << 16;  // for a title

/// Returns the kind of report, other than a timing table, whose title the text contains.
inline std::optional<std::string_view> other_report_in(std::string_view text) {
  for (const auto& [title, report] : {std::pair{"Speedup Report (T_ref/T_var)", "speedups"},
                                      {"FOM Report : signed", "figures of merit"},
                                      {"Checksum Diff", "checksums"},
                                      {"Mean time per rep (sec.)", "run data"},
                                      {"Iterations/rep , ", "kernel sizes"},
                                      {"Kernels run without MPI", "kernel sizes"}}) {
    if (text.find(title) != std::string_view::npos) return report;
  }
  return std::nullopt;
}

/// Returns whether the text is a table of variants, whose title has been taken off.
inline bool starts_with_variants(std::string_view text) {
  const csv::Row row = csv::row_of(text.substr(0, 200), ',');
  const auto is_variant = [](std::string_view cell) {
    return starts_with(cell, "Base_") || starts_with(cell, "Lambda_") || starts_with(cell, "RAJA_");
  };
  return (row[0] == "Kernel" || row[0] == "Variant") && is_variant(row[1]);
}

/// One table has a row for each kernel, and a column for each variant and tuning.
class TimingTable {
 public:
  /// `names` is the column of the title, which is also that of the kernels' names.
  TimingTable(std::string_view title, std::size_t names) : names_{names} {
    if (starts_with(title, "Min ")) labels_["passes"] = "min";
    if (starts_with(title, "Max ")) labels_["passes"] = "max";
  }

  void add(csv::Row row) {
    const std::string first = csv::plain_heading(row[names_]);
    const bool is_heading = first == "kernel" || first == "variant" || first == "tuning";
    if (is_heading && rows_.empty() && headings_.size() < 2) {
      if (headings_.empty()) width_ = std::max(width_, table::width_of(row));
      headings_.push_back(std::move(row));
      return;
    }
    const auto is_same = [&](const csv::Row& heading) { return heading.cells == row.cells; };
    if (is_heading && std::any_of(headings_.begin(), headings_.end(), is_same)) return;
    // A note has no times, and a spreadsheet's row of totals is no kernel.
    if (!has_results(row) || first == "total" || first == "sum") return;
    if (headings_.empty()) throw Error{"RAJAPerf's row of variants is missing above these times"};
    if (table::width_of(row) != width_)
      fail("the row has {} cells, and the header {}", table::width_of(row), width_);
    if (first.empty()) throw Error{"the row has times, but no kernel's name"};
    if (!kernels_.emplace(row[names_]).second) fail("'{}' has a second row", row[names_]);
    rows_.push_back(std::move(row));
  }

  [[nodiscard]] std::size_t size() const { return rows_.size() * (width_ - names_ - 1); }

  /// Returns a run for each column that has times.
  [[nodiscard]] std::vector<Run> runs(char separator) const {
    std::vector<std::size_t> columns;
    for (std::size_t i = names_ + 1; i < width_; ++i) columns.push_back(i);
    const char mark = table::decimal_mark_of(rows_, columns, separator);
    std::vector<Run> runs;
    std::set<Labels> seen;
    for (const std::size_t column : columns) {
      Run run;
      run.labels = labels_of(column);
      if (!seen.insert(run.labels).second)
        fail("two columns have the variant '{}' and the same tuning", run.labels["variant"]);
      for (const csv::Row& row : rows_)
        at_line(row.line, [&] { add_kernel(run, row, column, mark); });
      if (!run.kernels.empty()) runs.push_back(std::move(run));
    }
    if (runs.empty()) throw Error{"its timing table of RAJAPerf has no times"};
    return runs;
  }

 private:
  static bool is_not_run(std::string_view cell) { return csv::plain_heading(cell) == "not run"; }

  [[nodiscard]] bool has_results(const csv::Row& row) const {
    for (std::size_t i = names_ + 1; i < row.cells.size(); ++i) {
      if (is_not_run(row[i]) || table::is_number(row[i])) return true;
    }
    return false;
  }

  /// Versions from before tunings have only the row of variants.
  [[nodiscard]] Labels labels_of(std::size_t column) const {
    Labels labels = labels_;
    labels["variant"] = csv::without_blanks(headings_.front()[column]);
    if (labels["variant"].empty()) fail("column {} has no variant", column + 1);
    if (headings_.size() > 1) labels["tuning"] = csv::without_blanks(headings_[1][column]);
    return labels;
  }

  void add_kernel(Run& run, const csv::Row& row, std::size_t column, char mark) const {
    if (is_not_run(row[column])) return;
    const auto seconds = table::number_in(row[column], headings_.front()[column], mark);
    if (seconds && *seconds < 0) fail("the time of '{}' is negative", row[names_]);
    // Early versions print a zero for a variant that wasn't run.
    if (!seconds || *seconds == 0) return;
    Kernel& kernel = run.kernels.emplace_back();
    kernel.name = csv::without_blanks(row[names_]);
    kernel.seconds = kernel.inclusive_seconds = *seconds;
  }

  std::size_t names_;
  std::size_t width_ = names_ + 1;
  Labels labels_;
  std::vector<csv::Row> headings_;
  std::vector<csv::Row> rows_;
  std::set<std::string> kernels_;
};

inline bool looks_like_timing_report(std::string_view text) {
  return text.substr(0, bytes_searched).find(timing_title) != std::string_view::npos;
}

inline void refuse_other_report(std::string_view text) {
  if (const auto report = other_report_in(text.substr(0, bytes_searched))) {
    fail("it is RAJAPerf's report of {}; read RAJAPerf-timing-Average.csv, which lies beside it",
         *report);
  }
  if (starts_with_variants(text)) {
    fail(
        "it is a table of RAJAPerf without its title, so it may hold times or speedups; above "
        "times, put the line 'Mean {}'",
        timing_title);
  }
}

/// Returns the runs of each timing table in the text.
inline std::vector<std::vector<Run>> read_timing_tables(std::string_view text) {
  std::string_view from_title = text.substr(text.find(timing_title));
  take_line(from_title);
  const char separator = table::separator_of(from_title).value_or(',');
  std::vector<TimingTable> found;
  bool is_in_table = false;
  std::size_t earlier_times = 0;
  csv::for_each_row(text, separator, [&](csv::Row row) {
    // A column of row numbers may stand before the title.
    for (std::size_t i = 0; i < 2; ++i) {
      if (row[i].find(timing_title) == std::string_view::npos) continue;
      if (!found.empty()) earlier_times += found.back().size();
      found.emplace_back(row[i], i);
      is_in_table = true;
      return;
    }
    if (starts_with(row[0], "Kernels run ") || other_report_in(row[0]) || other_report_in(row[1]))
      is_in_table = false;
    if (!is_in_table) return;
    found.back().add(std::move(row));
    limits::kernels.check(earlier_times + found.back().size());
  });
  if (found.empty()) throw Error{"the title of RAJAPerf's timing table is not in its first column"};
  std::vector<std::vector<Run>> tables;
  tables.reserve(found.size());
  for (const TimingTable& one : found) tables.push_back(one.runs(separator));
  return tables;
}

inline std::vector<Run> read_runs(std::string_view text) {
  std::vector<Run> runs;
  for (std::vector<Run>& one_table : read_timing_tables(text)) {
    for (Run& run : one_table) runs.push_back(std::move(run));
  }
  return runs;
}

}  // namespace akin::detail::rajaperf
