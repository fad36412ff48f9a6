// Writes the result of `size_stability` as text.
#pragma once

#include <set>
#include <string>
#include <vector>

#include <akin/analysis/size_stability.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>

namespace akin {

AKIN_API std::string to_string(const SizeStability& stability) {
  using namespace detail;
  const auto size_text = [](double size) { return fmt::format("{:.12g}", size); };
  std::set<double> sizes;
  for (const KernelSizes& kernel : stability.kernels) {
    for (const auto& entry : kernel.similarities) sizes.insert(entry.first);
  }
  Table table = table_of({"kernel"}, {"stable from"});
  for (const double size : sizes) table.add_column(size_text(size), Align::right);
  for (const KernelSizes& kernel : stability.kernels) {
    std::vector<std::string> row{kernel.name,
                                 kernel.stable_from ? size_text(*kernel.stable_from) : "not yet"};
    for (const double size : sizes) {
      const auto entry = kernel.similarities.find(size);
      row.push_back(entry != kernel.similarities.end() ? fmt::format("{:.3f}", entry->second)
                                                       : "-");
    }
    table.add_row(row);
  }
  std::string report = fmt::format("{} at each size against the largest (stable from {}), by {}\n",
                                   counted(stability.kernels.size(), "kernel"),
                                   stability.least_similarity, basis_phrase(stability));
  if (!stability.kernels.empty()) add_paragraph(report, table.folded_text());
  add_skipped_and_warnings(report, stability);
  return report;
}

}  // namespace akin
