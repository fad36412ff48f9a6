// Translates Nsight Compute's metric names, labels and units into those that akin's formulas use.
#pragma once

#include <algorithm>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/formats/csv/syntax.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail::ncu {

/// Returns, for some metrics, sums of other metrics that give the same value, in order of
/// preference.
inline std::vector<std::pair<const char*, gpu::Sum>> equivalents() {
  using namespace gpu;
  constexpr double per_byte = 1.0 / 32;
  return {{warp_instructions, {{"sm__inst_executed.sum"}}},
          {warp_instructions, {{"inst_executed"}}},
          {thread_instructions, {{"sm__thread_inst_executed.sum"}}},
          {sass_thread_instructions, {{"smsp__sass_thread_inst_executed.sum"}}},
          {sass_thread_instructions, {{"thread_inst_executed"}}},
          {l1_sectors, {{"l1tex__t_bytes.sum", per_byte}}},
          {l2_sectors, {{"lts__t_bytes.sum", per_byte}}},
          {dram_sectors, {{"dram__sectors_read.sum"}, {"dram__sectors_write.sum"}}},
          {dram_sectors, {{"dram__sectors_op_read.sum"}, {"dram__sectors_op_write.sum"}}},
          {dram_sectors, {{"dram__bytes.sum", per_byte}}},
          {dram_sectors, {{"dram__bytes_read.sum", per_byte}, {"dram__bytes_write.sum", per_byte}}},
          {dram_sectors,
           {{"dram__bytes_op_read.sum", per_byte}, {"dram__bytes_op_write.sum", per_byte}}},
          {dram_share, {{"dram__throughput.avg.pct_of_peak_sustained_elapsed"}}}};
}

class MetricNames {
 public:
  MetricNames() {
    for (const std::string& metric : used_) names_[csv::plain_heading(metric)] = metric;
    for (const auto& entry : equivalents_) {
      for (const gpu::Term& term : entry.second) {
        names_[csv::plain_heading(term.metric)] = term.metric;
      }
    }
  }

  /// Returns the metric that `printed` denotes, or an empty string if akin doesn't use it. ncu
  /// prints a metric's name, its label in a section, or `label (name)`.
  [[nodiscard]] std::string_view find(std::string_view printed, std::string_view section,
                                      std::string_view unit) const {
    std::string name = csv::plain_heading(printed);
    if (const auto open = name.rfind('('); open != std::string::npos && name.back() == ')') {
      name = name.substr(open + 1, name.size() - open - 2);
    }
    if (const auto known = names_.find(name); known != names_.end()) return known->second;
    const auto label = labels_.find(name);
    if (label == labels_.end()) return {};
    // The section matters, since another one also has a "Memory Throughput", in bytes per second.
    const bool is_in_section = lower_case(section).find("speed of light") != std::string::npos;
    const bool fits_unit = (unit == "%") == gpu::is_percentage(label->second);
    return is_in_section || (section.empty() && fits_unit) ? label->second : std::string_view{};
  }

  /// Returns the readings that the formulas use. Missing ones are computed from their equivalents.
  [[nodiscard]] gpu::Readings translated(gpu::Readings readings) const {
    for (const auto& [metric, sum] : equivalents_) {
      if (const auto value = gpu::value_of(sum, readings)) readings.emplace(metric, *value);
    }
    gpu::Readings kept;
    for (const std::string& metric : used_) kept.insert(readings.extract(metric));
    return kept;
  }

 private:
  std::vector<std::string> used_ = gpu::metrics_of(gpu::all_sets());
  std::vector<std::pair<const char*, gpu::Sum>> equivalents_ = equivalents();
  std::map<std::string, std::string> names_;
  std::map<std::string, std::string_view> labels_{{"duration", gpu::duration},
                                                  {"compute (sm) throughput", gpu::compute_share},
                                                  {"compute throughput", gpu::compute_share},
                                                  {"compute (sm) [%]", gpu::compute_share},
                                                  {"sm [%]", gpu::compute_share},
                                                  {"memory throughput", gpu::memory_share},
                                                  {"memory [%]", gpu::memory_share},
                                                  {"l1/tex cache throughput", gpu::l1_share},
                                                  {"sol l1/tex cache", gpu::l1_share},
                                                  {"sol tex", gpu::l1_share},
                                                  {"l2 cache throughput", gpu::l2_share},
                                                  {"sol l2 cache", gpu::l2_share},
                                                  {"sol l2", gpu::l2_share},
                                                  {"dram throughput", gpu::dram_share},
                                                  {"sol dram", gpu::dram_share},
                                                  {"sol fb", gpu::dram_share}};
};

/// Returns the factor that converts a value from the `printed` unit to CUPTI's unit for the metric.
inline double unit_factor(std::string_view metric, std::string_view printed) {
  using Factors = std::map<std::string_view, double>;
  static const Factors prefixes{{"", 1}, {"k", 1e3}, {"m", 1e6}, {"g", 1e9}, {"t", 1e12}};
  const std::string lower = lower_case(trimmed(printed));
  std::string_view unit = lower;
  if (metric == gpu::duration) {
    if (const auto nanoseconds = nanoseconds_in(unit)) return *nanoseconds;
  } else if (unit.empty() || gpu::is_percentage(metric)) {
    if (unit.empty() || unit == "%") return 1;
  } else {
    if (ends_with(unit, "s")) unit.remove_suffix(1);
    for (const std::string_view base : {"byte", "sector", "inst", "wavefront"}) {
      if (!ends_with(unit, base)) continue;
      const auto prefix = prefixes.find(unit.substr(0, unit.size() - base.size()));
      if (prefix != prefixes.end()) return prefix->second;
    }
  }
  if (unit.empty()) fail("{} has no unit", metric);
  fail("'{}' is no unit of {}", printed.substr(0, 40), metric);
}

}  // namespace akin::detail::ncu
