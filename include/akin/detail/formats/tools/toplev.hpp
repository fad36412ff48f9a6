// Reads the CSV of toplev, from pmu-tools, which has a row for each node of the top-down tree.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/tools/counter_sums.hpp>
#include <akin/detail/formats/tools/rows.hpp>
#include <akin/detail/profile/whole_program.hpp>

namespace akin::detail::tools::toplev {

/// Reads the rows under one header, which are one measurement of a whole program.
class Measurement {
 public:
  Measurement(Header header, char mark) : header_{std::move(header)}, mark_{mark} {}

  void add(const csv::Row& row) {
    // A summary repeats the intervals, and an idle CPU didn't run the program.
    if (row[stamp_] == "SUMMARY" || row[idle_] == "Y") return;
    const double stamp = stamp_ == no_column ? 0 : Cells{header_, row, mark_}.required(stamp_);
    if (stamp != end_) {
      close_interval();
      start_ = std::exchange(end_, stamp);
    }
    const std::string_view node = row[node_];
    const std::string unit = lower_case(row[unit_]);
    const bool is_of_slots =
        unit.find("slots") != std::string::npos || unit == "%" || unit == "% <";
    const auto share = is_of_slots ? share_named(node) : std::nullopt;
    if (!share && node != "IPC" && node != "SLOTS" && node != "Time") return;
    const std::optional<double> value = table::number_in(row[value_], node, mark_);
    if (!value) return;
    if (node == "Time") {
      seconds_ = std::max(seconds_, *value);
      return;
    }
    Part& part = parts_[std::string{row[cpu_]}];
    limits::rows.check(parts_.size());
    if (share) part.metrics[*share] = ends_with(row[value_], "%") ? *value : *value / 100;
    if (node == "IPC") part.metrics[counted_ipc] = std::max(*value, 0.0);
    if (node == "SLOTS") part.events["slots"] = *value;
  }

  [[nodiscard]] Run run() && {
    close_interval();
    const double seconds = end_ > 0 ? end_ : seconds_;
    const Counts counts = sums_.counts(seconds);
    Run run = run_of_program({}, seconds, counts);
    sums_.annotate(run, "the program");
    if (counts.empty() && run.warnings.empty())
      throw Error{"its table of toplev has no top-down shares; run toplev with -l2 -v"};
    return run;
  }

 private:
  void close_interval() {
    for (auto& cpu : parts_) {
      if (end_ > start_) cpu.second.weight = end_ - start_;
      sums_.add(cpu.second);
    }
    parts_.clear();
  }

  Header header_;
  char mark_;
  std::size_t stamp_ = header_.find("Timestamp");
  std::size_t cpu_ = header_.find("CPUs");
  std::size_t node_ = header_.find("Node|Area");
  std::size_t value_ = header_.find("Value");
  std::size_t unit_ = header_.find("Unit");
  std::size_t idle_ = header_.find("Idle");

  double start_ = 0;  // of the current interval
  double end_ = 0;
  double seconds_ = 0;
  std::map<std::string, Part> parts_;  // by CPU
  CounterSums sums_;
};

inline std::optional<std::vector<Run>> read(std::string_view text) {
  const std::vector<ToolTable> tables{
      {"toplev", {"Area", "Value", "Unit"}, {}, plain_table_headings}};
  const HeaderFinder finder{tables};
  if (!finder.finds_header(text)) return std::nullopt;
  const char mark = decimal_mark_in(text, finder);
  std::vector<Run> runs;
  std::optional<Measurement> measurement;
  const auto finish = [&] {
    if (measurement) runs.push_back(std::move(*measurement).run());
  };
  const auto begin = [&](const KnownHeader& known) {
    finish();
    measurement.emplace(known.header, mark);
  };
  for_each_row(text, finder, begin, [&](const csv::Row& row) { measurement->add(row); });
  finish();
  return runs;
}

}  // namespace akin::detail::tools::toplev
