// The tables that show how a run's ranks differ.
#pragma once

#include <string>

#include <akin/report/text.hpp>

#include <akin/detail/show/ranks_text.hpp>

namespace akin {

AKIN_API std::string to_string(const Ranks& ranks) {
  using namespace detail;
  Table balance = table_of({fmt::format("across {} ranks", ranks.size)},
                           {"ranks", "least", "mean", "most", "slowest", "imbalance"});
  for (const KernelBalance& kernel : by_waiting(ranks.kernels)) {
    if (kernel.most_seconds <= 0) {
      balance.add_row({kernel.kernel, std::to_string(kernel.ranks), "-", "-", "-", "-", "-"});
      continue;
    }
    balance.add_row({kernel.kernel, std::to_string(kernel.ranks),
                     duration_text(kernel.least_seconds), duration_text(kernel.mean_seconds),
                     duration_text(kernel.most_seconds), std::to_string(kernel.slowest_rank),
                     percent_text(kernel.imbalance())});
  }
  Table unlike = table_of({"unlike the rest", "kernel", ""}, {});
  for (const UnlikeRank& rank : ranks.unlike)
    unlike.add_row({fmt::format("rank {}", rank.rank), rank.kernel, unlike_words(rank)});
  std::string report = balance.text();
  if (!ranks.unlike.empty()) add_paragraph(report, unlike.text());
  return report;
}

}  // namespace akin
