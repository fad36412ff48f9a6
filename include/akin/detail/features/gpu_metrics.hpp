// Turns NVIDIA's metrics of one launch into akin's counts, for both the cupti back end and imported
// files.
#pragma once

#include <algorithm>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/sets/gpu.hpp>

namespace akin::detail::gpu {

/// One launch's metrics by name, in CUPTI's units: nanoseconds, percent and plain counts.
using Readings = Counts;

inline constexpr const char* duration = "gpu__time_duration.sum";
inline constexpr const char* warp_instructions = "smsp__inst_executed.sum";
inline constexpr const char* thread_instructions = "smsp__thread_inst_executed.sum";
inline constexpr const char* sass_thread_instructions = "sm__sass_thread_inst_executed.sum";
inline constexpr const char* l1_sectors = "l1tex__t_sectors.sum";
inline constexpr const char* l2_sectors = "lts__t_sectors.sum";
inline constexpr const char* dram_sectors = "dram__sectors.sum";  // reads and writes, on every chip
inline constexpr const char* compute_share = "sm__throughput.avg.pct_of_peak_sustained_elapsed";
inline constexpr const char* memory_share =
    "gpu__compute_memory_throughput.avg.pct_of_peak_sustained_elapsed";
inline constexpr const char* l1_share = "l1tex__throughput.avg.pct_of_peak_sustained_active";
inline constexpr const char* l2_share = "lts__throughput.avg.pct_of_peak_sustained_elapsed";
inline constexpr const char* dram_share = "gpu__dram_throughput.avg.pct_of_peak_sustained_elapsed";

// From Hopper on, bulk copies (TMA) and the tensor cores' reads of shared memory have metrics of
// their own.
inline constexpr const char* bulk_loads =
    "l1tex__m_xbar2l1tex_read_sectors_mem_global_op_tma_ld.sum";
inline constexpr const char* bulk_stores =
    "l1tex__m_l1tex2xbar_write_sectors_mem_global_op_tma_st.sum";
inline constexpr const char* hopper_tensor_reads =
    "l1tex__data_pipe_lsu_wavefronts_mem_shared_op_gmma.sum";
inline constexpr const char* blackwell_tensor_reads =
    "l1tex__data_pipe_tc_wavefronts_mem_shared.sum";

inline bool is_chip_specific(std::string_view metric) {
  return metric == bulk_loads || metric == bulk_stores || metric == hopper_tensor_reads ||
         metric == blackwell_tensor_reads;
}

inline bool is_percentage(std::string_view metric) {
  return metric.find(".pct") != std::string_view::npos;
}

struct Term {
  const char* metric;
  double factor = 1;
};
using Sum = std::vector<Term>;

/// Returns the value of the sum, or nothing if a metric is missing. A metric that only some chips
/// have counts as zero.
inline std::optional<double> value_of(const Sum& sum, const Readings& readings) {
  double value = 0;
  for (const Term& term : sum) {
    const double* reading = find_count(readings, term.metric);
    if (reading == nullptr && !is_chip_specific(term.metric)) return std::nullopt;
    if (reading != nullptr) value += term.factor * *reading;
  }
  return value;
}

struct Formula {
  std::string_view feature;
  Sum numerator;
  Sum denominator;  // empty for a share of the peak, which is averaged over launches by their time
};

/// Returns the formulas of all GPU features. The instruction roofline is that of Ding and Williams.
inline const std::vector<Formula>& formulas() {
  constexpr double warp_size = 32;
  static const auto* const all = [] {
    const Sum full_warps{{sass_thread_instructions, 1 / warp_size}};
    const Sum warps{{warp_instructions}};
    const Sum lanes{{warp_instructions, warp_size}};
    // The list is never destroyed, since a launch may happen during exit.
    return new std::vector<Formula>{
        {"gpu_roofline.l1_intensity",
         full_warps,
         {{"l1tex__t_sectors_pipe_lsu_mem_global_op_ld.sum"},
          {"l1tex__t_sectors_pipe_lsu_mem_global_op_st.sum"},
          {"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_ld.sum", 4},
          {"l1tex__data_pipe_lsu_wavefronts_mem_shared_op_st.sum", 4},
          {bulk_loads},
          {bulk_stores},
          {hopper_tensor_reads, 4},
          {blackwell_tensor_reads, 4}}},
        {"gpu_roofline.l2_intensity",
         full_warps,
         {{"lts__t_sectors_op_read.sum"},
          {"lts__t_sectors_op_write.sum"},
          {"lts__t_sectors_op_atom.sum", 2},
          {"lts__t_sectors_op_red.sum", 2}}},
        {"gpu_roofline.dram_intensity", full_warps, {{dram_sectors}}},
        {"gpu_roofline.issue_rate", full_warps, {{duration}}},
        {"gpu_roofline.thread_utilisation", {{sass_thread_instructions}}, lanes},
        {"gpu_sol.compute", {{compute_share, 0.01}}, {}},
        {"gpu_sol.memory", {{memory_share, 0.01}}, {}},
        {"gpu_sol.l1", {{l1_share, 0.01}}, {}},
        {"gpu_sol.l2", {{l2_share, 0.01}}, {}},
        {"gpu_sol.dram", {{dram_share, 0.01}}, {}},
        {"gpu_traffic.l1_intensity", warps, {{l1_sectors}, {bulk_loads}, {bulk_stores}}},
        {"gpu_traffic.l2_intensity", warps, {{l2_sectors}}},
        {"gpu_traffic.dram_intensity", warps, {{dram_sectors}}},
        {"gpu_traffic.issue_rate", warps, {{duration}}},
        {"gpu_traffic.thread_utilisation", {{thread_instructions}}, lanes}};
  }();
  return *all;
}

using SetNames = std::vector<std::string>;

inline SetNames all_sets() { return {"gpu_traffic", "gpu_roofline", "gpu_sol"}; }

inline bool is_in(const SetNames& sets, std::string_view feature) {
  return std::find(sets.begin(), sets.end(), set_name(feature)) != sets.end();
}

/// Returns the metrics that these sets need, with the duration first.
inline std::vector<std::string> metrics_of(const SetNames& sets) {
  std::vector<std::string> metrics{duration};
  for (const Formula& formula : formulas()) {
    if (!is_in(sets, formula.feature)) continue;
    for (const Term& term : formula.numerator) metrics.emplace_back(term.metric);
    for (const Term& term : formula.denominator) metrics.emplace_back(term.metric);
  }
  return distinct(metrics);
}

/// Returns the counts of the features that the readings are enough for. A share of the peak is
/// weighted by `weight`.
inline Counts feature_counts(const SetNames& sets, const Readings& readings, double weight) {
  Counts counts;
  for (const Formula& formula : formulas()) {
    const auto numerator = value_of(formula.numerator, readings);
    const auto denominator = value_of(formula.denominator, readings);
    if (!is_in(sets, formula.feature) || !numerator || !denominator) continue;
    const bool is_share = formula.denominator.empty();
    counts[std::string{formula.feature}] = is_share ? weight * *numerator : *numerator;
    // The denominator is at least 1, so that a launch that never leaves a cache has the highest
    // intensity and not an unknown one.
    counts[suffixed(formula.feature, weight_suffix)] =
        is_share ? weight : std::max(*denominator, 1.0);
  }
  return counts;
}

inline constexpr std::string_view launches_suffix = ".launches";

inline std::string metric_count(std::string_view metric) { return suffixed("gpu.", metric); }

/// Returns the raw metrics that can be added (all but percentages), each with a count of the
/// launches that it covers.
inline Counts metric_counts(const Readings& readings) {
  Counts counts;
  for (const auto& [metric, value] : readings) {
    if (is_percentage(metric)) continue;
    counts[metric_count(metric)] = value;
    counts[suffixed(metric_count(metric), launches_suffix)] = 1;
  }
  return counts;
}

}  // namespace akin::detail::gpu
