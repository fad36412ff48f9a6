// Reads the CSV of likwid-perfctr and likwid-mpirun. It is a series of small tables, with a row for
// each event or metric and a column for each thread.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/likwid/group.hpp>
#include <akin/detail/formats/tools/rows.hpp>
#include <akin/detail/profile/whole_program.hpp>

namespace akin::detail::tools::likwid {

/// A line such as `TABLE,Region triad,Group 1 Raw,MEM_DP,12`.
struct Title {
  std::string region;  // empty without markers
  std::string group;   // the group's name
  bool is_raw;
  bool is_statistics;  // The table repeats the one above it, as sums and means.
};

inline std::optional<Title> title_in(const csv::Row& row, char separator) {
  if (row[0] != "TABLE") return std::nullopt;
  std::string region;
  for (std::size_t i = 1; i < row.cells.size(); ++i) {
    const std::string_view cell = row[i];
    const bool is_raw = cell.find(" Raw") != std::string_view::npos;
    if (starts_with(cell, "Group ") && (is_raw || cell.find(" Metric") != std::string_view::npos)) {
      if (starts_with(region, "Region ")) region.erase(0, 7);
      return Title{region, std::string{row[i + 1]}, is_raw, ends_with(cell, "STAT")};
    }
    append_item(region, cell, {&separator, 1});  // LIKWID doesn't quote a comma in a name.
  }
  return std::nullopt;
}

/// Returns the separator of the first title, or nothing if the text has none.
inline std::optional<char> separator_of(std::string_view text) {
  while (!text.empty()) {
    const std::string_view line = take_line(text);
    if (!starts_with(line, "TABLE") && !starts_with(line, "\"TABLE")) continue;
    for (const char separator : {',', ';', '\t'}) {
      if (title_in(csv::row_of(line, separator), separator)) return separator;
    }
  }
  return std::nullopt;
}

class Reader {
 public:
  explicit Reader(char separator) : separator_{separator} {}

  std::vector<Run> read(std::string_view text) && {
    find_decimal_mark(text);
    for (std::size_t number = 1; !text.empty(); ++number) {
      const std::string_view line = without_byte_order_mark(take_line(text));
      at_line(number, [&] { read_row(csv::row_of(line, separator_)); });
    }
    close_group();
    close_run();
    if (runs_.empty()) throw Error{"its tables of LIKWID have no values"};
    return std::move(runs_);
  }

 private:
  void find_decimal_mark(std::string_view text) {
    if (separator_ == ',') return;
    MarkFinder marks;
    while (!text.empty()) {
      const csv::Row row = csv::row_of(take_line(text), separator_);
      for (std::size_t i = 1; i < row.cells.size(); ++i) marks.observe(row[i], separator_);
    }
    mark_ = marks.mark();
  }

  void read_row(const csv::Row& row) {
    const std::string_view name = row[0];
    if (auto title = title_in(row, separator_)) return begin_table(std::move(*title));
    if (name == "STRUCT") width_ = 0;
    if (name == "CPU name:") machine_ = row[1];
    if (!title_ || title_->is_statistics) return;
    if (name == "Region Info" || name == "Event" || name == "Metric") {
      first_column_ = name == "Event" ? 2 : 1;
      width_ = table::width_of(row);
      if (width_ > first_column_ + threads_.size()) threads_.resize(width_ - first_column_);
    } else if (width_ > first_column_ && table::width_of(row) > 1) {
      read_values(row);
    }
  }

  void read_values(const csv::Row& row) {
    // A name that has commas takes several cells, and none of those is of use to akin.
    if (table::width_of(row) > width_ || !table::has_number(row)) return;
    if (row.cells.size() < width_)
      fail("the row has {} cells, and its header {}", row.cells.size(), width_);
    for (std::size_t i = first_column_; i < width_; ++i) {
      if (row[i] == "inf" || row[i] == "-inf") continue;  // a metric that divides by zero
      if (const auto value = table::number_in(row[i], row[0], mark_))
        add_value(threads_[i - first_column_], row[0], *value, first_column_ == 2);
    }
  }

  void begin_table(Title title) {
    const bool is_same_group = title_ && title_->region == title.region &&
                               (title.is_statistics || (title_->is_raw && !title.is_raw));
    if (!is_same_group) close_group();
    title_ = std::move(title);
    width_ = 0;
    if (is_same_group || title_->is_statistics) return;
    // The same group of the same region again is a repeat, in files that were concatenated.
    if (seen_.count({title_->region, title_->group}) != 0) close_run();
    seen_.emplace(title_->region, title_->group);
    run_.origin.machine = machine_;
  }

  [[nodiscard]] bool is_amd() const { return run_.origin.machine.find("AMD") != std::string::npos; }

  void close_group() {
    if (threads_.empty()) return;
    const std::string& name = title_->region;
    const auto [region, is_new] = regions_.try_emplace(name);
    if (is_new) run_.kernels.emplace_back().name = name;
    limits::regions.check(regions_.size() + runs_.size());
    region->second.add_group(threads_, is_amd(), run_, name.empty() ? "the program" : name);
    threads_.clear();
  }

  void close_run() {
    for (Kernel& kernel : run_.kernels) {
      Batch batch = regions_.at(kernel.name).batch(is_amd());
      if (kernel.name.empty()) {
        kernel.name = unnamed_program;
        batch.calls = 1;
        if (run_.kernels.size() == 1) run_.origin.metadata[whole_program_key] = "";
      }
      kernel.calls = batch.calls;
      kernel.seconds = kernel.inclusive_seconds = batch.seconds;
      kernel.batches = {std::move(batch)};
    }
    if (!run_.kernels.empty()) runs_.push_back(std::move(run_));
    run_ = {};
    regions_.clear();
    seen_.clear();
  }

  char separator_;
  char mark_ = '.';
  std::string machine_;

  std::optional<Title> title_;
  std::size_t first_column_ = 1;  // the first that is a thread's
  std::size_t width_ = 0;         // zero outside a table
  std::vector<Thread> threads_;

  std::set<std::pair<std::string, std::string>> seen_;  // the regions and groups of this run
  std::map<std::string, Region> regions_;
  Run run_;
  std::vector<Run> runs_;
};

inline std::optional<std::vector<Run>> read(std::string_view text) {
  const std::optional<char> separator = separator_of(text);
  if (!separator) return std::nullopt;
  return Reader{*separator}.read(text);
}

}  // namespace akin::detail::tools::likwid
