// The figures of a diff: how far each kernel moved, and the two profiles' breakdowns side by side.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/diff.hpp>
#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/detail/page/shares.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// Draws two bars for each kernel: its distance from the baseline, and its ratio of times.
inline Figure changes(const KernelIndex& index, const Diff& diff) {
  const std::vector<const KernelDiff*> kernels = notable_first(diff);
  std::vector<Row> rows;
  std::vector<double> distances{0};
  std::vector<double> ratios{0.8, 1.25};
  for (const KernelDiff* kernel : kernels) {
    rows.push_back(index.row(kernel->name));
    const DecidingDistance found = deciding_distance(*kernel);
    distances.push_back(std::max(found.distance, found.limit));
    ratios.push_back(kernel->time_ratio.value_or(1));
  }
  Canvas canvas;
  RowChart chart{canvas, rows,
                 colour_legend(canvas, {"changed, slower or faster", "same or unsure"},
                               {vermilion, colour_of(4)})};
  const Column distance =
      chart.column(Axis::linear("distance from the baseline", distances, 0), 0, 0.47);
  const Column time = chart.column(
      Axis::logarithmic(diff.compares_times ? "time over the baseline's" : "times are not compared",
                        ratios),
      0.53, 1);
  chart.draw([&](std::size_t row, double y) {
    const KernelDiff& kernel = *kernels[row];
    if (const std::optional<double> ratio = kernel.time_ratio) {
      chart.bar(time, y, std::min(*ratio, 1.0), std::max(*ratio, 1.0),
                is_slower_or_faster(kernel) ? vermilion : colour_of(4));
    }
    if (!kernel.distance) return;
    const DecidingDistance found = deciding_distance(kernel);
    chart.bar(distance, y, 0, found.distance,
              kernel.character == Verdict::changed ? vermilion : colour_of(4));
    chart.tick(distance, y, found.limit);
  });
  const std::string title = "Changes since the baseline";
  return {
      "changes", title,
      "A kernel has changed character if its bar passes the black mark, which its own spread sets.",
      chart.document(title)};
}

/// Draws each kernel's stacked bar in both profiles. There is no figure if no kernel has a
/// breakdown in both.
inline std::optional<Figure> side_by_side(const KernelIndex& index, const Profile& baseline,
                                          const Diff& diff) {
  const Breakdown breakdown = best_breakdown(index.kernels());
  std::vector<Row> rows;
  std::vector<std::vector<double>> bars;
  for (const KernelDiff* kernel : notable_first(diff)) {
    const std::vector<double> before = breakdown.parts_of(baseline[kernel->name]);
    const std::vector<double> now = breakdown.parts_of(index[kernel->name]);
    if (before.empty() || now.empty()) continue;
    rows.push_back(index.row(kernel->name));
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
