// Reads what Nsight Compute prints with --csv, for `load_any`. The long form has a row for each
// metric of each launch, and the wide form has a row for each launch.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/formats/ncu/launches.hpp>
#include <akin/detail/formats/ncu/metrics.hpp>
#include <akin/detail/formats/ncu/table.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::ncu {

/// Returns the product of the three numbers in a cell such as "(128, 1, 1)", or zero for any other
/// text.
inline double extent(std::string_view cell) {
  if (!starts_with(cell, "(") || !ends_with(cell, ")")) return 0;
  double product = 1;
  const std::vector<std::string> sizes = list_items(cell.substr(1, cell.size() - 2));
  for (const std::string& size : sizes) product *= parse_number<unsigned>(size).value_or(0);
  return sizes.size() == 3 ? product : 0;
}

class Reader {
 public:
  Run read(std::string_view text) {
    for (line_ = 1; !text.empty(); ++line_) {
      at_line(line_, [&] { read_line(take_line(text)); });
    }
    if (launches_.empty()) fail_without_launches();
    for (const Cell& cell : cells_) {
      at_line(cell.line,
              [&] { launches_[cell.launch].readings.emplace(cell.metric, parse(cell)); });
    }
    for (Launch& launch : launches_) launch.readings = metric_names_.translated(launch.readings);
    Run run{{}, origin(), kernels_of(launches_), {}};
    if (!error_.empty()) {
      run.warnings.push_back({"profiler_error", "Nsight Compute reported: " + error_});
    }
    return run;
  }

 private:
  /// A value that is parsed only at the end of the file, when the decimal mark is known.
  struct Cell {
    std::size_t line;
    std::size_t launch;
    std::string_view metric;
    std::string text;
    double factor;
    bool needs_mark;  // whether the file's separator is one that goes with decimal commas
  };

  void read_line(std::string_view line) {
    if (is_message(line)) {
      const bool is_error = starts_with(line, "==ERROR==");
      const bool is_cause = is_error || (starts_with(line, "==WARNING==") && !header_);
      std::string& kept = is_error ? error_ : warning_;
      if (is_cause && kept.empty()) kept = trimmed(line.substr(line.find("==", 2) + 2, 300));
    } else if (auto row = header_ ? header_->launch_row(line) : std::nullopt) {
      if (header_->is_long()) {
        read_long(*row);
      } else {
        read_wide(*row);
      }
    } else if (auto header = Header::in(line)) {
      begin_table(std::move(*header));
    } else if (header_ && units_.is_blank()) {
      const csv::Row units = csv::row_of(line, header_->separator);
      if (units[header_->id].empty()) units_ = units;
    }
  }

  /// Starts a new table. Concatenated files and parallel ranks repeat the header, and restart the
  /// numbering of launches.
  void begin_table(Header header) {
    if (header.is_long() && !(header.has(header.unit) && header.has(header.value))) {
      throw Error{"the header has 'Metric Name', but lacks 'Metric Unit' or 'Metric Value'"};
    }
    wide_metrics_.clear();
    for (const std::string& name : header.names.cells) {
      wide_metrics_.push_back(metric_names_.find(name, "none", ""));
    }
    header_ = std::move(header);
    units_ = {};
    ++tables_;
  }

  void read_long(const csv::Row& row) {
    const Header& at = *header_;
    const std::string_view metric =
        metric_names_.find(row[at.metric], row[at.section], row[at.unit]);
    if (row[at.metric] == "device__attribute_display_name") gpu_names_.emplace(row[at.value]);
    keep(launch_of(row), metric, row[at.unit], row[at.value]);
  }

  void read_wide(const csv::Row& row) {
    if (!row[header_->gpu_name].empty()) gpu_names_.emplace(row[header_->gpu_name]);
    const std::size_t launch = launch_of(row);
    for (std::size_t i = 0; i < wide_metrics_.size(); ++i) {
      keep(launch, wide_metrics_[i], units_[i], row[i]);
    }
  }

  std::size_t launch_of(const csv::Row& row) {
    const Header& at = *header_;
    if (row[at.kernel].empty()) throw Error{"the row has no kernel name"};
    const auto [place, is_new] = places_.emplace(
        Key{tables_, row[at.process], row[at.id], row[at.kernel]}, launches_.size());
    if (!is_new) return place->second;
    limits::launches.check(places_.size());
    const double blocks = extent(row[at.grid]);
    launches_.push_back({std::string{row[at.kernel]}, blocks, blocks * extent(row[at.block]), {}});
    if (const auto capability = parse_capability(row[at.capability])) {
      capabilities_.insert(fmt::format("{:.1f}", *capability));
    }
    return place->second;
  }

  static std::optional<double> parse_capability(std::string_view text) {
    return parse_grouped(text, text.find(',') == std::string_view::npos ? '.' : ',');
  }

  void keep(std::size_t launch, std::string_view metric, std::string_view unit,
            std::string_view value) {
    if (metric.empty() && unit != "%") return;
    // The values of the individual hardware units may follow in parentheses.
    value = trimmed(value.substr(0, value.find(" (")));
    // Percentages have decimals, so even those that akin doesn't use reveal the decimal mark.
    mark_.observe(value);
    const std::string word = lower_case(value);
    if (metric.empty() || word.empty() || ends_with(word, "n/a") || ends_with(word, "nan") ||
        word == "no data") {
      return;
    }
    limits::cells.check(cells_.size() + 1);
    cells_.push_back({line_, launch, metric, std::string{value}, unit_factor(metric, unit),
                      header_->separator != ','});
  }

  [[nodiscard]] double parse(const Cell& cell) const {
    const auto value = parse_grouped(cell.text, mark_.get().value_or(likely_mark(cell)));
    if (!value || !is_finite(*value) || *value < 0 || cell.factor * *value > largest_value) {
      fail("'{}' is no valid value of {}", cell.text.substr(0, 40), cell.metric);
    }
    return cell.factor * *value;
  }

  /// Guesses the decimal mark in a file where every number can be read in both ways, as 31.872 can.
  [[nodiscard]] char likely_mark(const Cell& cell) const {
    const std::size_t at = cell.text.find_first_of(".,");
    if (mark_.get() || at == std::string::npos) return '.';
    const bool is_whole = cell.factor == 1 && !gpu::is_percentage(cell.metric);
    if (is_whole) return other_mark(cell.text[at]);
    if (cell.needs_mark) {
      fail("'{}' may have decimals or thousands; read ncu's own output", cell.text.substr(0, 40));
    }
    return '.';
  }

  [[nodiscard]] Origin origin() const {
    Origin origin;
    if (!capabilities_.empty()) {
      origin.metadata[gpu_capability_key] = joined(capabilities_, " and ");
      origin.machine = "a GPU of compute capability " + origin.metadata[gpu_capability_key];
    }
    if (!gpu_names_.empty()) {
      origin.machine = origin.metadata[gpu_name_key] = joined(gpu_names_, " and ");
    }
    // The formulas are akin's own, so these values compare with the cupti back end's.
    for (const std::string& set : gpu::all_sets())
      origin.set_versions[set] = find_builtin_set(set)->version;
    return origin;
  }

  [[noreturn]] void fail_without_launches() const {
    const std::string& cause = error_.empty() ? warning_ : error_;
    if (!cause.empty()) fail("it has no launches, and Nsight Compute reported: {}", cause);
    if (header_) throw Error{"its Nsight Compute table has no launches"};
    throw Error{"it has no table, so Nsight Compute ran without --csv or was cut short"};
  }

  /// Identifies a launch by its table, process, ID and kernel name.
  using Key = std::tuple<std::size_t, std::string, std::string, std::string>;

  MetricNames metric_names_;
  std::size_t line_ = 0;
  std::size_t tables_ = 0;
  std::optional<Header> header_;
  csv::Row units_;                              // the wide form's row of units
  std::vector<std::string_view> wide_metrics_;  // by column
  std::map<Key, std::size_t> places_;
  std::vector<Launch> launches_;
  std::vector<Cell> cells_;
  DecimalMark mark_;
  std::set<std::string> capabilities_;
  std::set<std::string> gpu_names_;
  std::string error_;  // ncu's first error
  std::string warning_;
};

}  // namespace akin::detail::ncu
