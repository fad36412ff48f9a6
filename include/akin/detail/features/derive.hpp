// Turns a kernel's hardware events into the counts behind its features. That takes only the events
// and the origin, so it also works on events that were merged from several runs.
#pragma once

#include <algorithm>
#include <initializer_list>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/cache_events.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/features/topdown/slots.hpp>
#include <akin/detail/profile/run.hpp>
#include <akin/detail/support/parse_number.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// A linear combination of counts: the name of each count, and its factor. With no terms, it stands
/// for a missing value.
using Terms = Counts;

/// Returns one term, for the first of `names` that the kernel has, or none.
inline Terms first_present(const Counts& counts, std::initializer_list<const char*> names,
                           double factor = 1) {
  Terms terms;
  for (const char* name : names) {
    if (terms.empty() && find_count(counts, name) != nullptr) terms[name] = factor;
  }
  return terms;
}

inline double sum_of(const Terms& terms, const Batch& batch) {
  double sum = 0;
  for (const auto& [name, factor] : terms) sum += factor * count_or_zero(batch.counts, name);
  return sum;
}

/// Stores a feature's numerator and denominator in each batch, unless either is missing.
inline void add_ratio(Kernel& kernel, const std::string& feature, const Terms& numerator,
                      const Terms& denominator) {
  if (numerator.empty() || denominator.empty()) return;
  for (Batch& batch : kernel.batches) {
    batch.counts[feature] = sum_of(numerator, batch);
    batch.counts[suffixed(feature, weight_suffix)] = sum_of(denominator, batch);
  }
}

inline Terms counted_flops(const Counts& counts) {
  Terms flops = first_present(counts, {"papi.PAPI_DP_OPS"});
  if (flops.empty()) return first_present(counts, {"papi.PAPI_FP_OPS", "papi.PAPI_SP_OPS"});
  add_counts(flops, first_present(counts, {"papi.PAPI_SP_OPS"}));
  return flops;
}

/// Returns a number from the metadata, or zero if the key is absent or its value is not a positive
/// number.
inline double recorded_number(const Origin& origin, const char* key) {
  const auto entry = origin.metadata.find(key);
  if (entry == origin.metadata.end()) return 0;
  const double number = parse_number<double>(entry->second).value_or(0);
  return is_finite(number) && number > 0 && number <= largest_value ? number : 0;
}

/// Returns the best available count of last-level cache misses. Misses of any other level would
/// make a kernel that stays in cache look memory bound.
inline Terms last_level_misses(const Counts& counts, const Origin& origin, double factor = 1) {
  const auto pmu = [](const char* event) { return suffixed("pmu.", event); };
  const auto perf = [](const char* event) { return suffixed("perf.", event); };
  std::vector<std::vector<std::string>> sums{{pmu(intel_misses)},
                                             {pmu(zen_memory_fills)},
                                             {pmu(zen2_demand_fills), pmu(zen2_prefetch_fills)},
                                             {pmu(last_level_load_misses)},
                                             {pmu(arm_l2_refills)}};
  if (origin.machine.find("Intel") != std::string::npos) sums.push_back({perf(intel_misses)});
  sums.insert(sums.end(), {{perf(last_level_load_misses)}, {"papi.PAPI_L3_TCM"}});
  if (recorded_number(origin, cache_levels_key) == 2) {
    sums.insert(sums.end(), {{"papi.PAPI_L2_TCM"}, {"papi.PAPI_L2_DCM"}});
  }
  for (const std::vector<std::string>& events : sums) {
    Terms terms;
    for (const std::string& event : events) {
      if (find_count(counts, event) != nullptr) terms[event] = factor;
    }
    if (terms.size() == events.size()) return terms;
  }
  return {};
}

inline void derive_counters(Kernel& kernel, const Counts& counts, const Origin& origin) {
  const Terms instructions =
      first_present(counts, {"pmu.instructions", "perf.instructions", "papi.PAPI_TOT_INS"});
  add_ratio(kernel, "counters.ipc", instructions,
            first_present(counts, {"pmu.cycles", "perf.cycles", "papi.PAPI_TOT_CYC"}));
  add_ratio(kernel, "counters.cache_misses", last_level_misses(counts, origin), instructions);
  add_ratio(kernel, "counters.branch_misses",
            first_present(counts, {"pmu.branch-misses", "perf.branch-misses", "papi.PAPI_BR_MSP"}),
            instructions);
  add_ratio(kernel, "counters.flops", counted_flops(counts), instructions);
}

/// Records the time for which the kernel occupied the calibrated team of threads. The roofline's
/// ceilings hold for the whole team, while self time is summed over threads that ran in parallel.
inline void add_team_seconds(Kernel& kernel, double busiest_thread_seconds, const Origin& origin) {
  const double team_size = recorded_number(origin, team_size_key);
  if (team_size == 0) return;
  const double part =
      std::max(ratio_or_zero(busiest_thread_seconds, kernel.seconds), ratio_or_zero(1, team_size));
  for (Batch& batch : kernel.batches) batch.counts[team_seconds] = part * batch.seconds;
}

inline void derive_roofline(Kernel& kernel, const Counts& counts, const Origin& origin) {
  const double recorded_line = recorded_number(origin, line_bytes_key);
  const double line_bytes = recorded_line > 0 ? recorded_line : 64;
  const bool is_declared = find_count(counts, flops_count) != nullptr;
  const Terms flops = is_declared ? first_present(counts, {flops_count}) : counted_flops(counts);
  const Terms bytes = is_declared ? first_present(counts, {bytes_count})
                                  : last_level_misses(counts, origin, line_bytes);
  if (!is_declared) add_ratio(kernel, "roofline.intensity", flops, bytes);
  const auto ceiling = [&](const char* key) {
    return first_present(counts, {team_seconds}, recorded_number(origin, key));
  };
  add_ratio(kernel, "roofline.bandwidth_share", bytes, ceiling(bandwidth_key));
  add_ratio(kernel, "roofline.peak_share", flops, ceiling(peak_key));
}

/// Extrapolates the instruction count of a sum of ranks in which some ranks lack one. Those ranks
/// are assumed to run at the others' rate. If they have too much of the time, the count and the
/// rates are dropped.
inline void extrapolate_instructions(Kernel& kernel, const Counts& counts) {
  constexpr double most_missing = 0.25;
  const std::string covered = suffixed(estimated_flop_rate, weight_suffix);
  if (find_count(counts, estimated_instructions) == nullptr) return;
  double seconds = 0;
  for (const Batch& batch : kernel.batches) seconds += batch.seconds;
  const double missing = 1 - ratio_or_zero(count_or_zero(counts, covered), seconds);
  if (missing < 0.001) return;
  const auto is_total = [](const std::string& name) {
    return starts_with(name, estimated_instructions) || starts_with(name, estimated_ipc) ||
           starts_with(name, estimated_flop_rate) || starts_with(name, estimated_byte_rate);
  };
  for (Batch& batch : kernel.batches) {
    if (missing > most_missing)
      keep_keys(batch.counts, [&](const std::string& name) { return !is_total(name); });
    for (auto& [name, value] : batch.counts) {
      if (is_total(name)) value /= 1 - missing;
    }
    if (const double* total = find_count(batch.counts, estimated_instructions))
      batch.counts[instructions_error] += missing / 2 * *total;
  }
}

/// Derives a kernel's features, and replaces those that were derived before. Imported values stay,
/// since they have no events to be derived from.
inline void derive_features(Kernel& kernel, const Origin& origin) {
  const Counts counts = kernel.counts();
  const bool has_formulas = origin.metadata.count(cores_key) != 0;
  for (const auto& count : counts) {
    if (has_formulas && set_name(count.first) == topdown_set_name) erase_count(kernel, count.first);
  }
  topdown::derive_slots(kernel, origin);
  derive_counters(kernel, counts, origin);
  derive_roofline(kernel, counts, origin);
  extrapolate_instructions(kernel, counts);
  // Drop the CPU's features where they don't describe the kernel's work: all of them if it mostly
  // waits for a GPU or if unattributed threads may have done the work, and those from hardware
  // counters if threads that the counters don't follow did it.
  const SampleSplit split{kernel};
  const bool is_unattributed = waits_for_gpu(kernel) || split.has_unattributed_threads();
  if (!is_unattributed && !split.is_delegated()) return;
  for (const auto& count : kernel.counts()) {
    const BuiltinSet* set = find_builtin_set(set_name(count.first));
    if (set == nullptr || set->device != Device::cpu) continue;
    if (is_unattributed || set->name == topdown_set_name || set->name == counters_set_name)
      erase_count(kernel, count.first);
  }
}

/// Derives the features of all kernels, and adds a warning if some counter readings were
/// impossible.
inline void derive_features(Run& run) {
  bool has_warned = false;
  for (Kernel& kernel : run.kernels) {
    derive_features(kernel, run.origin);
    for (const auto& count : kernel.counts()) {
      if (has_warned || !ends_with(count.first, impossible_suffix)) continue;
      has_warned = true;
      add_warnings(run.warnings,
                   {{"impossible_counts",
                     fmt::format("some counts made no sense and are left out (the first is {} of "
                                 "'{}'); this machine's counters, if virtual, may not work",
                                 count.first.substr(0, count.first.rfind('.')), kernel.name)}});
    }
  }
}

}  // namespace akin::detail
