// A kernel's limit and its rates as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/features/sets/estimated.hpp>
#include <akin/detail/limit/names.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/model/limit.hpp>

namespace akin::detail {

inline std::string limit_sentence(const Limit& limit) { return limit.name + ": " + limit.evidence; }

inline bool can_have_limit(const Kernel* kernel) {
  const Counts counts = kernel->counts();
  return has_set(counts, topdown_set) || has_set(counts, sampled_set);
}

inline bool any_limit_is_known(const std::vector<const Kernel*>& kernels) {
  return std::any_of(kernels.begin(), kernels.end(),
                     [](const Kernel* kernel) { return limit(*kernel).name != unknown_limit; });
}

/// Marked with "~", and with "?" as well unless the kernel's count of instructions is sure.
inline std::string estimate_text(const Counts& counts, const char* rate, double unit) {
  const std::optional<double> value = feature_value(counts, {rate, {}});
  if (!value) return "-";
  const bool is_sure = count_or_zero(counts, instructions_error) <
                       error_of_sure_estimate * count_or_zero(counts, estimated_instructions);
  return fmt::format("~{:.2f}{}", *value / unit, is_sure ? "" : "?");
}

inline std::string ipc_text(const Kernel& kernel) {
  const Counts counts = kernel.counts();
  const std::optional<double> counted = feature_value(counts, {"counters.ipc", {}});
  return counted ? fmt::format("{:.2f}", *counted) : estimate_text(counts, estimated_ipc, 1);
}

/// In 10^9 per second of self time: the declared work, or else the estimate.
inline std::string rate_text(const Kernel& kernel, const char* declared, const char* estimated) {
  Batch total;
  for (const Batch& batch : kernel.batches) add_batch(total, batch);
  const double* work = find_count(total.counts, declared);
  if (work == nullptr || total.seconds <= 0) return estimate_text(total.counts, estimated, 1e9);
  return fmt::format("{:.2f}", ratio_or_zero(*work, total.seconds) / 1e9);
}

/// For the first few kernels that have shares of slots.
inline std::string evidence_lines(const std::vector<const Kernel*>& kernels) {
  constexpr std::size_t most_lines = 10;
  Table table = table_of({"kernel", "evidence for its limit"}, {});
  std::size_t lines = 0;
  for (const Kernel* kernel : kernels) {
    if (!can_have_limit(kernel)) continue;
    if (++lines <= most_lines) table.add_row({kernel->name, limit(*kernel).evidence});
  }
  if (lines <= most_lines) return lines > 0 ? table.text() : "";
  return table.text() +
         fmt::format("--json has the evidence for the other {}\n", lines - most_lines);
}

}  // namespace akin::detail
