// Reads what Nsight Compute prints with --csv, for `load_any`. The long form has a row for each
// metric of each launch, and the wide form has a row for each launch.
#pragma once

#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/formats/ncu/launch_list.hpp>
#include <akin/detail/formats/ncu/table.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::ncu {

class Reader {
 public:
  Run read(std::string_view text) {
    for (line_ = 1; !text.empty(); ++line_) {
      at_line(line_, [&] { read_line(take_line(text)); });
    }
    if (launches_.size() == 0) fail_without_launches();
    Run run = std::move(launches_).run();
    if (!error_.empty()) {
      run.warnings.push_back({"profiler_error", "Nsight Compute reported: " + error_});
    }
    return run;
  }

 private:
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
      wide_metrics_.push_back(launches_.metric_names().find(name, "none", ""));
    }
    header_ = std::move(header);
    units_ = {};
    places_.clear();
  }

  void read_long(const csv::Row& row) {
    const Header& at = *header_;
    const std::string_view metric =
        launches_.metric_names().find(row[at.metric], row[at.section], row[at.unit]);
    if (row[at.metric] == "device__attribute_display_name") launches_.add_gpu_name(row[at.value]);
    keep(launch_of(row), metric, row[at.unit], row[at.value]);
  }

  void read_wide(const csv::Row& row) {
    launches_.add_gpu_name(row[header_->gpu_name]);
    const std::size_t launch = launch_of(row);
    for (std::size_t i = 0; i < wide_metrics_.size(); ++i) {
      keep(launch, wide_metrics_[i], units_[i], row[i]);
    }
  }

  std::size_t launch_of(const csv::Row& row) {
    const Header& at = *header_;
    if (row[at.kernel].empty()) throw Error{"the row has no kernel name"};
    const std::string& kernel = launches_.shared(row[at.kernel]);
    const auto [place, is_new] = places_.try_emplace(
        Key{row[at.id], &launches_.shared(row[at.process]), &kernel}, launches_.size());
    if (!is_new) return place->second;
    const double blocks = extent(row[at.grid]);
    launches_.add({kernel, blocks, blocks * extent(row[at.block])});
    launches_.add_capability(row[at.capability]);
    return place->second;
  }

  void keep(std::size_t launch, std::string_view metric, std::string_view unit,
            std::string_view value) {
    launches_.add_value(launch, {metric, unit, value, line_, header_->separator});
  }

  [[noreturn]] void fail_without_launches() const {
    const std::string& cause = error_.empty() ? warning_ : error_;
    if (!cause.empty()) fail("it has no launches, and Nsight Compute reported: {}", cause);
    if (header_) throw Error{"its Nsight Compute table has no launches"};
    throw Error{"it has no table, so Nsight Compute ran without --csv or was cut short"};
  }

  /// Identifies a launch in the current table by its ID, process and kernel name.
  using Key = std::tuple<std::string, const std::string*, const std::string*>;

  std::size_t line_ = 0;
  std::optional<Header> header_;
  csv::Row units_;                              // the wide form's row of units
  std::vector<std::string_view> wide_metrics_;  // by column
  std::map<Key, std::size_t> places_;
  LaunchList launches_;
  std::string error_;  // ncu's first error
  std::string warning_;
};

}  // namespace akin::detail::ncu
