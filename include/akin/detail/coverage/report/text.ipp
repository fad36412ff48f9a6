// Writes the result of `coverage` as text.
#pragma once

#include <string>

#include <akin/analysis/coverage.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>
#include <akin/detail/coverage/report/words.hpp>

namespace akin {

AKIN_API std::string to_string(const Coverage& coverage) {
  using namespace detail;
  std::string report =
      fmt::format("{} of {} has a close kernel (similarity {} or more), by {}\n",
                  percent_text(coverage.covered_time_share), whole_of_shares(coverage),
                  coverage.least_similarity, basis_phrase(coverage));
  if (coverage.unknown_time_share > 0) {
    report += percent_text(coverage.unknown_time_share) + " is in kernels without those features\n";
  }
  for (const std::string& sentence : outside_sentences(coverage)) report += sentence + '\n';
  Table kernels = table_of({"kernel", "nearest"}, {"similarity", "time"});
  kernels.add_column("", Align::left);
  for (const CoveredKernel& kernel : coverage.kernels) {
    const char* note = kernel.nearest ? "nothing is close" : "no features";
    kernels.add_row({kernel.name, kernel.nearest.value_or("-"),
                     kernel.similarity ? fmt::format("{:.3f}", *kernel.similarity) : "-",
                     kernel.has_time ? percent_text(kernel.time_share) : "-",
                     kernel.covered ? "" : note});
  }
  add_paragraph(report, kernels.text());
  std::string fewest;
  if (!coverage.representatives.empty()) fewest = "the fewest kernels that cover as much:\n";
  for (const Representative& one : coverage.representatives) {
    fewest += fmt::format("{} stands for {}\n{}", printable(one.name), percent_text(one.weight),
                          indented_list(one.stands_for));
  }
  add_paragraph(report, fewest);
  add_paragraph(report,
                lists_by_reason({{"close to none of the application's kernels", coverage.unused}}));
  add_skipped_and_warnings(report, coverage);
  return report;
}

}  // namespace akin
