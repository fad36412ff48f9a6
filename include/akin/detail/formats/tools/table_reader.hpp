// Reads another tool's table into runs, as its `ToolTable` describes it.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/formats/tools/rows.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::tools {

/// Reads the rows under one header. They are one run.
class TableReader {
 public:
  TableReader(const KnownHeader& known, char mark)
      : table_{*known.table}, header_{known.header}, mark_{mark} {
    if (table_.counts_reader != nullptr) counts_in_ = table_.counts_reader(header_);
    for (const SkippedRows& rows : table_.skipped) skipped_.push_back(header_.find(rows.heading));
    for (const Heading key : table_.call_keys) call_keys_.push_back(header_.find(key));
    if (name_ == no_column) fail("the table of {} has no column '{}'", table_.tool, table_.name);
    if (time_ == no_column && (start_ == no_column || end_ == no_column))
      fail("the table of {} has no column of times", table_.tool);
  }

  void add(const csv::Row& row) {
    for (std::size_t i = 0; i < skipped_.size(); ++i) {
      if (starts_with(row[skipped_[i]], table_.skipped[i].prefix)) return;
    }
    if (row[name_].empty()) throw Error{"the row has values, but no kernel's name"};
    if (is_total(row) || repeats_call(row)) return;
    const Cells cells{header_, row, mark_};
    Batch batch = batch_of(cells);
    const double inclusive_seconds =
        inclusive_ == no_column ? batch.seconds : cells.required(inclusive_) * unit_of(inclusive_);
    if (cells.amount(children_).value_or(0) > 0) batch = {batch.calls, 0, {}};
    note_gpu(row[gpu_name_]);
    Kernel& kernel = kernel_of(row);
    if (counts_in_) add_counts(batch.counts, counts_in_(cells, kernel.name, batch.seconds, run_));
    const bool is_one_call = table_.span == Span::one_call;
    const std::size_t place =
        is_one_call ? static_cast<std::size_t>(kernel.calls) % batch_count : 0;
    if (place == kernel.batches.size()) kernel.batches.emplace_back();
    add_batch(kernel.batches[place], batch);
    kernel.calls += batch.calls;
    kernel.seconds += batch.seconds;
    kernel.inclusive_seconds += inclusive_seconds;
    if (is_one_call && batch.seconds > 0) {
      add_call_times(kernel.call_times,
                     {batch.seconds, batch.seconds, {{time_bucket(batch.seconds), 1}}});
    }
    if (!is_one_call) check_extremes(cells, batch);
  }

  /// Returns nothing if the table has no kernels.
  [[nodiscard]] std::optional<Run> run() && {
    const auto is_other = [&](const Kernel& kernel) { return is_of_other_list(kernel.name); };
    if (std::all_of(run_.kernels.begin(), run_.kernels.end(), is_other)) return std::nullopt;
    if (!gpu_names_.empty())
      run_.origin.machine = run_.origin.metadata[gpu_name_key] = joined(gpu_names_, " and ");
    if (!table_.caveat.empty() && run_.kernels.size() > 1)
      run_.warnings.push_back({std::string{table_.caveat_code}, std::string{table_.caveat}});
    return std::move(run_);
  }

 private:
  /// Returns whether a spreadsheet added the row. A kernel that is called "total" has no gaps.
  [[nodiscard]] bool is_total(const csv::Row& row) const {
    return lower_case(row[name_]) == "total" &&
           std::any_of(table_.marks.begin(), table_.marks.end(),
                       [&](Heading mark) { return row[header_.find(mark)].empty(); });
  }

  [[nodiscard]] bool is_of_other_list(std::string_view name) const {
    const auto& prefixes = table_.prefixes_of_other_lists;
    return name.find('(') == std::string_view::npos &&
           std::any_of(prefixes.begin(), prefixes.end(),
                       [&](std::string_view prefix) { return starts_with(name, prefix); });
  }

  /// Returns whether an earlier row was of the same call.
  bool repeats_call(const csv::Row& row) {
    if (call_keys_.empty()) return false;
    std::string key;
    for (const std::size_t column : call_keys_) key.append(row[column]).push_back(' ');
    limits::launches.check(seen_calls_.size());
    return !seen_calls_.insert(std::move(key)).second;
  }

  /// Keeps a GPU's name without the device's number, which follows it in parentheses.
  void note_gpu(std::string_view cell) {
    if (!cell.empty()) gpu_names_.emplace(cell.substr(0, cell.rfind(" (")));
  }

  [[nodiscard]] std::string_view name_in(const csv::Row& row) const {
    std::string_view name = row[name_];
    // Kernels that differ only in the lost part would be added up.
    if (ends_with(name, "\u2026")) throw Error{"the kernel's name is cut short; export it as CSV"};
    if (starts_with(name, table_.name_prefix)) name.remove_prefix(table_.name_prefix.size());
    for (const std::string_view suffix : table_.name_suffixes) {
      if (ends_with(name, suffix)) name.remove_suffix(suffix.size());
    }
    return name.empty() ? row[name_] : name;
  }

  /// Returns the seconds that one unit of a column of times stands for.
  [[nodiscard]] double unit_of(std::size_t column) const {
    if (const auto nanoseconds = header_.unit(column)) return *nanoseconds / 1e9;
    if (const auto nanoseconds = nanoseconds_in(table_.fixed_unit)) return *nanoseconds / 1e9;
    fail("'{}' has no unit", header_[column]);
  }

  [[nodiscard]] Batch batch_of(const Cells& cells) const {
    Batch batch;
    batch.calls = table_.span == Span::one_call ? 1 : cells.amount(calls_).value_or(0);
    batch.seconds = time_ != no_column ? cells.required(time_) * unit_of(time_)
                                       : cells.elapsed(start_, end_) * unit_of(end_);
    if (table_.span == Span::mean_call) batch.seconds *= cells.required(calls_);
    if (table_.is_gpu_time) {
      batch.counts[gpu_seconds] = batch.seconds;
      if (batch.calls > 0) batch.counts[gpu_launches] = batch.calls;
    }
    return batch;
  }

  /// Throws if the mean call lies far outside the shortest and the longest, as it does when a
  /// spreadsheet has misread the decimal mark. The extremes alone make no histogram of call times.
  void check_extremes(const Cells& cells, const Batch& batch) const {
    constexpr double slack = 10;  // Large units round the extremes coarsely.
    const double shortest = cells.amount(shortest_).value_or(0);
    const double longest = cells.amount(longest_).value_or(0);
    if (shortest == 0 || longest == 0 || batch.calls == 0 || batch.seconds == 0) return;
    const double mean = batch.seconds / batch.calls;
    if (mean * slack >= shortest * unit_of(shortest_) &&
        mean <= slack * longest * unit_of(longest_))
      return;
    fail("the time per call is not between '{}' and '{}'", header_[shortest_], header_[longest_]);
  }

  Kernel& kernel_of(const csv::Row& row) {
    const std::string_view name = name_in(row);
    const auto [place, is_new] = places_.try_emplace(std::string{name}, places_.size());
    limits::kernels.check(places_.size());
    if (is_new) run_.kernels.emplace_back().name = name;
    return run_.kernels[place->second];
  }

  const ToolTable& table_;
  Header header_;
  char mark_;
  std::size_t name_ = header_.find(table_.name);
  std::size_t calls_ = header_.find(table_.calls);
  std::size_t time_ = header_.find(table_.time);
  std::size_t start_ = header_.find(table_.start);
  std::size_t end_ = header_.find(table_.end);
  std::size_t shortest_ = header_.find(table_.shortest);
  std::size_t longest_ = header_.find(table_.longest);
  std::size_t inclusive_ = header_.find(table_.inclusive_time);
  std::size_t children_ = header_.find(table_.children);
  std::size_t gpu_name_ = header_.find(table_.gpu_name);
  std::vector<std::size_t> call_keys_;
  std::vector<std::size_t> skipped_;
  CountsReader counts_in_;

  std::set<std::string> seen_calls_;
  std::set<std::string> gpu_names_;
  Run run_;
  std::map<std::string, std::size_t> places_;  // of the kernels in the run
};

/// Returns the runs in a file that has one of these tables, or nothing if it has none. A repeated
/// header starts a new run, as a second file would. Different tables in one file show the same
/// work, so only the kind that comes first in `tables` is kept.
inline std::optional<std::vector<Run>> read_tables(std::string_view text,
                                                   const std::vector<ToolTable>& tables) {
  const HeaderFinder finder{tables};
  if (!finder.finds_header(text)) return std::nullopt;
  const char mark = decimal_mark_in(text, finder);
  std::map<const ToolTable*, std::vector<Run>> found;  // in the order of `tables`
  const ToolTable* current = nullptr;
  std::optional<TableReader> reader;
  const auto finish = [&] {
    if (!reader) return;
    if (auto run = std::move(*reader).run()) found[current].push_back(std::move(*run));
    reader.reset();
  };
  const auto begin = [&](const KnownHeader& known) {
    finish();
    current = known.table;
    found.try_emplace(current);
    if (current->remedy.empty()) reader.emplace(known, mark);
  };
  for_each_row(text, finder, begin, [&](const csv::Row& row) {
    if (reader) reader->add(row);
  });
  finish();
  for (auto& [table, runs] : found) {
    if (!runs.empty()) return std::move(runs);
  }
  if (found.empty()) return std::nullopt;
  const ToolTable& first = *found.begin()->first;
  if (!first.remedy_without_kernels.empty())
    fail("its table of {} has no kernels; {}", first.tool, first.remedy_without_kernels);
  if (first.remedy.empty()) fail("its table of {} has no kernels", first.tool);
  fail("it is a table of {}; {}", first.tool, first.remedy);
}

}  // namespace akin::detail::tools
