// What the reports of all analyses say about their basis.
#pragma once

#include <map>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/report/option_names.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/render/words.hpp>

namespace akin::detail {

/// Such as "12 sampled features, scale fixed".
inline std::string basis_phrase(const Basis& basis) {
  const std::string noun =
      basis.sets.empty() ? "feature" : joined(basis.sets, " and ") + " feature";
  std::string phrase = counted(basis.features.size(), noun);
  append_item(phrase, "scale " + name_in(scale_names(), basis.scale));
  if (basis.metric != Metric::euclidean) append_item(phrase, name_in(metric_names(), basis.metric));
  return phrase;
}

/// Appends the kernels that the analysis skipped, and its warnings.
inline void add_skipped_and_warnings(std::string& report, const Basis& basis) {
  std::map<std::string, std::vector<std::string>> lists;
  for (const Skipped& kernel : basis.skipped) {
    lists[(kernel.is_reference ? "skipped as a match: " : "skipped: ") + kernel.reason].push_back(
        kernel.name);
  }
  add_paragraph(report, lists_by_reason(lists));
  add_paragraph(report, warning_lines(basis.warnings));
}

}  // namespace akin::detail
