// A kernel's limit and its rates as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/work_rates.hpp>
#include <akin/detail/limit/can_have_limit.hpp>
#include <akin/detail/limit/names.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/show/hotspot_words.hpp>
#include <akin/model/limit.hpp>

namespace akin::detail {

inline std::string limit_sentence(const Limit& limit) { return limit.name + ": " + limit.evidence; }

inline bool any_limit_is_known(const std::vector<const Kernel*>& kernels) {
  return std::any_of(kernels.begin(), kernels.end(),
                     [](const Kernel* kernel) { return limit(*kernel).name != unknown_limit; });
}

/// An estimate is marked with "~", and also with "?" if its count of instructions is uncertain.
inline std::string rate_text(const std::optional<ShownRate>& rate, double unit = 1) {
  if (!rate) return "-";
  return fmt::format("{}{:.2f}{}", rate->is_estimate ? "~" : "", rate->value / unit,
                     rate->is_sure ? "" : "?");
}

/// A table of the hottest line and the evidence for the limit, for the first few kernels that have
/// either.
inline std::string evidence_lines(const std::vector<const Kernel*>& kernels) {
  constexpr std::size_t most_lines = 10;
  Table table = table_of({"kernel", "hottest line", "evidence for its limit"}, {});
  std::size_t lines = 0;
  for (const Kernel* kernel : kernels) {
    const std::string line = hottest_line(*kernel);
    const bool has_limit = can_have_limit(kernel);
    if ((has_limit || line != "-") && ++lines <= most_lines)
      table.add_row({kernel->name, line, has_limit ? limit(*kernel).evidence : "-"});
  }
  table.drop_empty_columns(1);
  if (lines <= most_lines) return lines > 0 ? table.text() : "";
  return table.text() +
         fmt::format("`akin::json_report` has the evidence for the other {}\n", lines - most_lines);
}

}  // namespace akin::detail
