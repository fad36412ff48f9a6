// The figure of coverage: each kernel's share of the time, and whether the proxy covers it.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/coverage.hpp>
#include <akin/detail/coverage/report/words.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

inline Figure coverage_bars(const KernelIndex& index, const Coverage& coverage) {
  std::vector<Row> rows;
  rows.reserve(coverage.kernels.size());
  for (const CoveredKernel& kernel : coverage.kernels) rows.push_back(index.row(kernel.name));
  const std::vector colours{blue, vermilion, grey};
  Canvas canvas;
  RowChart chart{canvas, rows,
                 colour_legend(canvas, {"covered", "nothing is close", "no features"}, colours)};
  const Column share =
      chart.column(Axis::linear(std::string{"share of "} + whole_of_shares(coverage),
                                {0, coverage.kernels.front().time_share}, 0, percent_label),
                   0, 0.48);
  chart.draw([&](std::size_t row, double y) {
    const CoveredKernel& kernel = coverage.kernels[row];
    const char* colour = kernel.nearest ? vermilion : grey;
    if (kernel.covered) colour = blue;
    chart.bar(share, y, 0, kernel.time_share, colour);
    if (!kernel.nearest) return;
    canvas.text(
        {share.left + share.width + 20, y},
        fmt::format("{:.2f} {} {}", kernel.similarity.value_or(0),
                    kernel.covered ? "like" : "at best, to", shortened(*kernel.nearest, 30)));
  });
  const std::string title = "Coverage by the proxy";
  return {
      "coverage", title,
      fmt::format("Each kernel's share of {}, and its similarity to the proxy's nearest kernel.",
                  whole_of_shares(coverage)),
      chart.document(title)};
}

}  // namespace akin::detail::svg
