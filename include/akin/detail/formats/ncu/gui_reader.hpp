// Reads the CSV that Nsight Compute's GUI exports, for `load_any`.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <deque>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/formats/csv/table_layout.hpp>
#include <akin/detail/formats/ncu/gui_layout.hpp>
#include <akin/detail/formats/ncu/launch_list.hpp>

namespace akin::detail::ncu {

/// Returns whether the GUI has replaced parts of a name with "..". Three dots are C++'s own.
inline bool is_shortened(std::string_view name) {
  for (std::size_t at = name.find(".."); at != std::string_view::npos; at = name.find("..", at)) {
    const std::size_t end = std::min(name.find_first_not_of('.', at), name.size());
    if (end - at != 3) return true;
    at = end;
  }
  return false;
}

class GuiReader {
 public:
  explicit GuiReader(GuiLayout layout) : layout_{layout} {}

  Run read(std::string_view text) {
    csv::for_each_row(text, layout_.separator, [&](const csv::Row& row) { read_row(row); });
    // A spreadsheet may leave out the empty cells at the end of a row, but not the line break.
    if (short_line_ != 0 && !ends_with(text, "\n") && !ends_with(text, "\r"))
      fail("line {}: the row is cut off", short_line_);
    if (launches_.size() == 0) throw Error{"its Nsight Compute table has no launches"};
    if (!has_metrics_) {
      throw Error{
          "it is an export of Nsight Compute without durations or throughputs; export the Raw "
          "page with no filter"};
    }
    const std::vector<std::string> uncertain = describe_launches();
    Run run = std::move(launches_).run();
    if (!uncertain.empty()) {
      run.warnings.push_back(
          {"shortened_names",
           fmt::format("the export lacks the full names of {}, so instances of one template may "
                       "count as one kernel; export the Raw page",
                       listed(uncertain, 3))});
    }
    return run;
  }

 private:
  /// What the export says of a launch, besides its metrics.
  enum Fact : unsigned char {
    original_name,
    demangled_name,
    function,
    registers,
    grid,
    block,
    device,
    major_version,
    minor_version,
    no_fact
  };

  struct Facts {
    std::array<const std::string*, no_fact> texts{};  // The launches share them.

    std::string operator[](Fact fact) const { return texts[fact] != nullptr ? *texts[fact] : ""; }
  };

  /// What one heading stands for.
  struct Field {
    Fact fact;
    std::string_view metric;
    std::string unit;
  };

  Field field_of(std::string_view cell) {
    static const std::map<std::string, Fact> facts{
        {"original demangled name", original_name},
        {"kernel name", original_name},
        {"demangled name", demangled_name},
        {"function name", function},
        {"# registers", registers},
        {"launch registers per thread", registers},
        {"grid size", grid},
        {"block size", block},
        {"device name", device},
        {"device attribute compute capability major", major_version},
        {"device attribute compute capability minor", minor_version}};
    const GuiHeading heading{cell};
    const auto fact = facts.find(csv::plain_heading(heading.words));
    if (fact != facts.end()) return {fact->second, {}, {}};
    // The Summary page's labels are those of the section "speed of light". Where there is a unit,
    // it confirms that. In older labels, such as "SM [%]", the unit is a part of the label.
    const std::string_view section = heading.unit.empty() ? "speed of light" : "";
    std::string_view metric = launches_.metric_names().find(heading.words, section, heading.unit);
    if (metric.empty()) metric = launches_.metric_names().find(cell, section, heading.unit);
    has_metrics_ = has_metrics_ || !metric.empty();
    return {no_fact, metric, std::string{heading.unit}};
  }

  void read_row(const csv::Row& row) {
    short_line_ = 0;
    // In a row of values, a cell "id" would be a kernel's name.
    const bool is_launch = id_ && !layout_.is_transposed && is_launch_id(row[*id_]);
    if (is_launch) return read_launch(row);
    const auto id = id_column_of(row);
    const bool is_name = id_ && layout_.is_transposed && id > id_;
    if (id && !is_name) return begin_table(row, *id);
    // Titles and notes are passed over.
    if (!id_) return;
    if (layout_.is_transposed) return read_heading_and_values(row);
    if (table::has_number(row) && table::width_of(row) == width_ && row[*id_].empty())
      throw Error{"the row has values, but no launch's ID"};
  }

  void begin_table(const csv::Row& row, std::size_t id) {
    if (is_launch_id(row[id + 1]) != layout_.is_transposed)
      throw Error{"only some of its tables are transposed; give each export as a file of its own"};
    id_ = id;
    width_ = table::width_of(row);
    first_launch_ = launches_.size();
    fields_.clear();
    if (!layout_.is_transposed) {
      for (std::size_t i = 0; i < width_; ++i) fields_.push_back(field_of(row[i]));
      return;
    }
    for (std::size_t i = id + 1; i < width_; ++i) {
      if (!is_launch_id(row[i])) fail("'{}' is no launch's ID", row[i].substr(0, 40));
      add_launch();
    }
  }

  void read_launch(const csv::Row& row) {
    check_width(row);
    const std::size_t launch = add_launch();
    for (std::size_t i = 0; i < fields_.size(); ++i) keep(launch, fields_[i], row, i);
  }

  void read_heading_and_values(const csv::Row& row) {
    const Field field = field_of(row[*id_]);
    if (field.fact == no_fact && field.metric.empty() && field.unit.empty()) return;
    check_width(row);
    const std::size_t width = std::min(width_, row.cells.size());
    for (std::size_t i = *id_ + 1; i < width; ++i)
      keep(first_launch_ + i - *id_ - 1, field, row, i);
  }

  void check_width(const csv::Row& row) {
    if (table::width_of(row) > width_)
      fail("the row has {} cells, and the first row {}", table::width_of(row), width_);
    if (row.cells.size() < width_) short_line_ = row.line;
  }

  std::size_t add_launch() {
    const std::size_t launch = launches_.add({});
    facts_.emplace_back();
    return launch;
  }

  void keep(std::size_t launch, const Field& field, const csv::Row& row, std::size_t column) {
    if (field.fact == no_fact) {
      launches_.add_value(launch,
                          {field.metric, field.unit, row[column], row.line, layout_.separator});
    } else if (!table::is_missing(row[column])) {
      facts_[launch].texts[field.fact] = &launches_.shared(row[column]);
    }
  }

  /// Returns the name that ncu's command line would print, or an empty one if the export lacks it.
  static std::string full_name(const Facts& facts) {
    if (!facts[original_name].empty()) return facts[original_name];
    const bool is_all_there_is = facts[function].empty();
    return is_all_there_is || !is_shortened(facts[demangled_name]) ? facts[demangled_name] : "";
  }

  /// Gives each launch its name and shape, and returns the functions whose launches may be of
  /// several kernels. A launch without a full name is named after its function. Launches that
  /// differ in their shortened names or their registers can't be of one kernel, so they are
  /// numbered.
  std::vector<std::string> describe_launches() {
    using Traits = std::pair<std::string, std::string>;
    std::map<std::string, std::map<Traits, std::size_t>> numbers;  // by function
    std::set<std::string> uncertain;
    for (const Facts& facts : facts_) {
      if (!full_name(facts).empty()) continue;
      if (facts[function].empty()) throw Error{"one of its launches has no kernel name"};
      auto& kernels = numbers[facts[function]];
      const Traits traits{facts[demangled_name], facts[registers]};
      if (!kernels.emplace(traits, kernels.size() + 1).second) uncertain.insert(facts[function]);
    }
    for (std::size_t i = 0; i < facts_.size(); ++i) {
      const Facts& facts = facts_[i];
      Launch& launch = launches_[i];
      std::string name = full_name(facts);
      if (name.empty()) {
        const auto& kernels = numbers.at(facts[function]);
        const std::size_t number = kernels.at({facts[demangled_name], facts[registers]});
        name = facts[function] + (kernels.size() > 1 ? fmt::format(" ({})", number) : "");
      }
      launch.kernel = launches_.shared(name);
      launch.blocks = extent(facts[grid]);
      launch.threads = launch.blocks * extent(facts[block]);
      launches_.add_gpu_name(facts[device]);
      if (!facts[major_version].empty() && !facts[minor_version].empty())
        launches_.add_capability(facts[major_version] + '.' + facts[minor_version]);
    }
    return {uncertain.begin(), uncertain.end()};
  }

  GuiLayout layout_;
  LaunchList launches_;
  std::deque<Facts> facts_;  // by launch
  bool has_metrics_ = false;
  std::size_t short_line_ = 0;  // the latest row's line if it lacks cells, and otherwise zero

  // These describe the current table.
  std::optional<std::size_t> id_;
  std::size_t width_ = 0;
  std::size_t first_launch_ = 0;
  std::vector<Field> fields_;  // by column, unless the table is transposed
};

}  // namespace akin::detail::ncu
