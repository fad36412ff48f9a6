// The figure with a stacked bar for each kernel, which shows what its pipeline slots or operations
// go to.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/breakdowns.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// Draws a legend of the parts that appear in any bar, and returns the y coordinate below it.
inline double draw_part_legend(Canvas& canvas, const Breakdown& breakdown,
                               const std::vector<std::vector<double>>& bars) {
  std::vector<std::string> shown;
  std::vector<const char*> colours;
  for (std::size_t i = 0; i < breakdown.part_names.size(); ++i) {
    if (std::none_of(bars.begin(), bars.end(), [&](const auto& bar) { return bar[i] > 0; }))
      continue;
    shown.emplace_back(breakdown.part_names[i]);
    colours.push_back(colour_of(i));
  }
  return colour_legend(canvas, shown, colours);
}

inline void draw_stacked_bar(Canvas& canvas, RowChart& chart, const Column& column, double y,
                             const Breakdown& breakdown, const std::vector<double>& bar) {
  double total = 0;
  for (const double part : bar) total += part;
  double start = 0;
  for (std::size_t i = 0; i < bar.size(); ++i) {
    const double share = bar[i] / std::max(total, 1.0);
    if (share < 5e-4) continue;
    canvas.group(fmt::format("{} {}", breakdown.part_names[i], percent_text(share)), {},
                 [&] { chart.bar(column, y, start, start + share, colour_of(i)); });
    start += share;
  }
}

/// Draws the kernels in the given order. There is no figure if no kernel has a breakdown.
inline std::optional<Figure> stacked_shares(const KernelIndex& index,
                                            const std::vector<Row>& order) {
  const Breakdown breakdown = best_breakdown(index.kernels());
  std::vector<Row> rows;
  std::vector<std::vector<double>> bars;
  for (const Row& row : order) {
    std::vector<double> bar = breakdown.parts_of(index[row.name]);
    if (bar.empty()) continue;
    rows.push_back(row);
    bars.push_back(std::move(bar));
  }
  if (rows.empty()) return std::nullopt;
  Canvas canvas;
  RowChart chart{canvas, rows, draw_part_legend(canvas, breakdown, bars)};
  const Column column = chart.column(Axis::linear(breakdown.unit, {0, 1}, 0, percent_label));
  chart.draw([&](std::size_t row, double y) {
    draw_stacked_bar(canvas, chart, column, y, breakdown, bars[row]);
  });
  return Figure{"shares", breakdown.title, breakdown.caption, chart.document(breakdown.title)};
}

}  // namespace akin::detail::svg
