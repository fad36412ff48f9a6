// One profile against another: coverage by a proxy, and changes since a baseline.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/coverage.hpp>
#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/page/shares.hpp>

namespace akin::detail::svg {

inline Figure coverage_bars(const Cast& cast, const Coverage& coverage) {
  std::vector<Row> rows;
  rows.reserve(coverage.kernels.size());
  for (const CoveredKernel& kernel : coverage.kernels) rows.push_back(cast.row(kernel.name));
  const std::vector colours{calm, alarm, grey};
  Canvas canvas;
  RowChart chart{canvas, rows,
                 colour_legend(canvas, {"covered", "nothing is close", "no features"}, colours)};
  const Column share = chart.column(
      Axis::linear("share of the time", {0, coverage.kernels.front().time_share}, 0, percent_label),
      0, 0.48);
  chart.draw([&](std::size_t row, double y) {
    const CoveredKernel& kernel = coverage.kernels[row];
    chart.bar(share, y, 0, kernel.time_share, colours[kernel.covered ? 0 : kernel.nearest ? 1 : 2]);
    if (!kernel.nearest) return;
    canvas.text(
        {share.left + share.width + 20, y},
        fmt::format("{:.2f} {} {}", kernel.similarity.value_or(0),
                    kernel.covered ? "like" : "at best, to", shortened(*kernel.nearest, 30)));
  });
  const std::string title = "Coverage by the proxy";
  return {"coverage", title,
          "Each kernel's share of the time, and its similarity to the proxy's nearest kernel.",
          chart.document(title)};
}

inline Figure changes(const Cast& cast, const Diff& diff) {
  const std::vector<const KernelDiff*> kernels = in_order_of_news(diff);
  std::vector<Row> rows;
  std::vector<double> distances{0};
  std::vector<double> ratios{0.8, 1.25};
  for (const KernelDiff* kernel : kernels) {
    rows.push_back(cast.row(kernel->name));
    distances.push_back(std::max(kernel->distance.value_or(0), kernel->distance_limit.value_or(0)));
    ratios.push_back(kernel->time_ratio.value_or(1));
  }
  Canvas canvas;
  RowChart chart{canvas, rows,
                 colour_legend(canvas, {"changed, slower or faster", "same or unsure"},
                               {alarm, colour_of(4)})};
  const Column distance =
      chart.column(Axis::linear("distance from the baseline", distances, 0), 0, 0.47);
  const Column time = chart.column(
      Axis::logarithmic(diff.compares_times ? "time over the baseline's" : "times are not compared",
                        ratios),
      0.53, 1);
  chart.draw([&](std::size_t row, double y) {
    const KernelDiff& kernel = *kernels[row];
    const double ratio = kernel.time_ratio.value_or(1);
    chart.bar(time, y, std::min(ratio, 1.0), std::max(ratio, 1.0),
              has_new_time(kernel) ? alarm : colour_of(4));
    if (!kernel.distance) return;
    chart.bar(distance, y, 0, *kernel.distance,
              kernel.character == Verdict::changed ? alarm : colour_of(4));
    chart.tick(distance, y, kernel.distance_limit.value_or(0));
  });
  const std::string title = "Changes since the baseline";
  return {
      "changes", title,
      "A kernel has changed character if its bar passes the black mark, which its own spread sets.",
      chart.document(title)};
}

inline std::optional<Figure> side_by_side(const Cast& cast, const Profile& baseline,
                                          const Diff& diff) {
  const Breakdown breakdown = best_breakdown(cast.kernels());
  std::vector<Row> rows;
  std::vector<std::vector<double>> bars;
  for (const KernelDiff* kernel : in_order_of_news(diff)) {
    const std::vector<double> before = breakdown.parts_of(baseline[kernel->name]);
    const std::vector<double> now = breakdown.parts_of(cast[kernel->name]);
    if (before.empty() || now.empty()) continue;
    rows.push_back(cast.row(kernel->name));
    bars.insert(bars.end(), {before, now});
  }
  if (rows.empty()) return std::nullopt;
  Canvas canvas;
  RowChart chart{canvas, rows, draw_part_legend(canvas, breakdown, bars)};
  const Column left = chart.column(Axis::linear("baseline", {0, 1}, 0, percent_label), 0, 0.47);
  const Column right = chart.column(Axis::linear("current", {0, 1}, 0, percent_label), 0.53, 1);
  chart.draw([&](std::size_t row, double y) {
    draw_stacked_bar(canvas, chart, left, y, breakdown, bars[2 * row]);
    draw_stacked_bar(canvas, chart, right, y, breakdown, bars[2 * row + 1]);
  });
  const std::string title = "The two profiles side by side";
  return Figure{"side-by-side", title,
                fmt::format("Each part's {}. The kernels that changed come first.", breakdown.unit),
                chart.document(title)};
}

}  // namespace akin::detail::svg
