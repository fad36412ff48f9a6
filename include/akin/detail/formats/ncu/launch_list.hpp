// Collects the launches in any of Nsight Compute's exports, and makes a run of them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <deque>
#include <functional>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/formats/ncu/launches.hpp>
#include <akin/detail/formats/ncu/metrics.hpp>
#include <akin/detail/formats/numbers.hpp>
#include <akin/detail/support/function_name.hpp>
#include <akin/model/run.hpp>

namespace akin::detail::ncu {

/// Returns the product of the three numbers in a cell such as "(128, 1, 1)", or zero for any other
/// text. The GUI leaves out the parentheses.
inline double extent(std::string_view cell) {
  if (starts_with(cell, "(") && ends_with(cell, ")")) cell = cell.substr(1, cell.size() - 2);
  double product = 1;
  const std::vector<std::string> sizes = list_items(cell);
  for (const std::string& size : sizes) product *= parse_number<unsigned>(size).value_or(0);
  return sizes.size() == 3 ? product : 0;
}

/// One value as the file prints it.
struct PrintedValue {
  std::string_view metric;  // empty if akin doesn't use it
  std::string_view unit;
  std::string_view text;
  std::size_t line;
  char separator;
};

class LaunchList {
 public:
  [[nodiscard]] const MetricNames& metric_names() const { return metric_names_; }
  [[nodiscard]] std::size_t size() const { return launches_.size(); }
  [[nodiscard]] Launch& operator[](std::size_t launch) { return launches_[launch]; }

  /// Returns the list's one copy of a text that many launches have.
  const std::string& shared(std::string_view text) {
    const auto known = texts_.find(text);
    return known != texts_.end() ? *known : *texts_.emplace(text).first;
  }

  /// Returns the new launch's index.
  std::size_t add(Launch launch) {
    limits::launches.check(launches_.size() + 1);
    launches_.push_back(std::move(launch));
    return launches_.size() - 1;
  }

  void add_value(std::size_t launch, const PrintedValue& printed) {
    if (printed.metric.empty() && printed.unit != "%") return;
    // The values of the individual hardware units may follow in parentheses, or their number in
    // braces.
    std::string_view value = printed.text.substr(0, printed.text.find('{'));
    value = trimmed(value.substr(0, value.find(" (")));
    // Percentages have decimals, so even those that akin doesn't use reveal the decimal mark.
    mark_.observe(value);
    const std::string word = lower_case(value);
    if (printed.metric.empty() || word.empty() || ends_with(word, "n/a") ||
        ends_with(word, "nan") || word == "no data") {
      return;
    }
    limits::cells.check(++value_count_);
    std::vector<Launch::Value>& values = launches_[launch].values;
    const auto small = [](std::size_t number) { return static_cast<std::uint32_t>(number); };
    const Cell cell{small(printed.line),
                    small(launch),
                    small(values.size()),
                    small(value.size()),
                    unit_factor(printed.metric, printed.unit),
                    printed.separator != ','};
    values.push_back({&shared(printed.metric), 0});
    if (mark_.get() || value.find_first_of(".,") == std::string_view::npos)
      return store(cell, value);
    waiting_.push_back(cell);
    waiting_texts_ += value;
  }

  void add_gpu_name(std::string_view name) {
    if (!name.empty()) gpu_names_.emplace(name);
  }

  void add_capability(std::string_view text) {
    const auto value = parse_grouped(text, text.find(',') == std::string_view::npos ? '.' : ',');
    if (value) capabilities_.insert(fmt::format("{:.1f}", *value));
  }

  [[nodiscard]] Run run() && {
    std::string_view texts = waiting_texts_;
    for (const Cell& cell : waiting_) {
      at_line(cell.line, [&] { store(cell, texts.substr(0, cell.text_size)); });
      texts.remove_prefix(cell.text_size);
    }
    Run run{{}, origin(), kernels_of(launches_, metric_names_), {}};
    std::set<std::string> functions;
    for (const std::size_t launch : coarsely_timed_)
      functions.insert(function_name(std::string{launches_[launch].kernel}));
    if (!functions.empty()) {
      const std::vector<std::string> names{functions.begin(), functions.end()};
      run.warnings.push_back(
          {"rounded_times",
           fmt::format("the export has rounded the times of {} to one digit or none; export the "
                       "report with ncu --import FILE --csv --page raw --print-units base",
                       listed(names, 3))});
    }
    return run;
  }

 private:
  /// A value that has yet to be parsed. All of a file's values may wait for the decimal mark, so
  /// this is small; the limit on a file's size keeps the numbers within 32 bits.
  struct Cell {
    std::uint32_t line;
    std::uint32_t launch;
    std::uint32_t place;  // among the launch's values
    std::uint32_t text_size;
    double factor;
    bool needs_mark;  // whether the file's separator is one that goes with decimal commas
  };

  void store(const Cell& cell, std::string_view text) {
    auto& [metric, number] = launches_[cell.launch].values[cell.place];
    double value = parse(cell, *metric, text);
    // A column of durations has two decimals, in the unit that suits its longest launch. A launch
    // that is rounded to zero there is given the middle of the times that round so.
    const bool has_two_decimals = text.size() <= std::string_view{"0.00"}.size();
    if (*metric == gpu::duration && cell.factor > 1 && value < 0.1 && has_two_decimals) {
      coarsely_timed_.push_back(cell.launch);
      if (value == 0) value = 0.0025;
    }
    number = cell.factor * value;
  }

  [[nodiscard]] double parse(const Cell& cell, std::string_view metric,
                             std::string_view text) const {
    const auto value = parse_grouped(text, mark_.get().value_or(likely_mark(cell, metric, text)));
    if (!value || !is_finite(*value) || *value < 0 || cell.factor * *value > largest_value) {
      fail("'{}' is no valid value of {}", text.substr(0, 40), metric);
    }
    return *value;
  }

  /// Guesses the decimal mark in a file where every number can be read in both ways, as 31.872 can.
  [[nodiscard]] char likely_mark(const Cell& cell, std::string_view metric,
                                 std::string_view text) const {
    const std::size_t at = text.find_first_of(".,");
    if (mark_.get() || at == std::string::npos) return '.';
    const bool is_whole = cell.factor == 1 && !gpu::is_percentage(metric);
    if (is_whole) return other_mark(text[at]);
    if (cell.needs_mark) {
      fail("'{}' may have decimals or thousands; read ncu's own output", text.substr(0, 40));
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

  MetricNames metric_names_;
  std::set<std::string, std::less<>> texts_;
  std::deque<Launch> launches_;
  std::size_t value_count_ = 0;
  std::deque<Cell> waiting_;   // the values that came before the decimal mark was known
  std::string waiting_texts_;  // their texts, one after the other
  DecimalMark mark_;
  std::set<std::string> capabilities_;
  std::set<std::string> gpu_names_;
  std::vector<std::size_t> coarsely_timed_;  // launches
};

}  // namespace akin::detail::ncu
