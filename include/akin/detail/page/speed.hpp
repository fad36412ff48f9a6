// Two figures of the kernels' speed: the roofline, and box plots of the times of single calls.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/features/work_rates.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// Draws the kernels that have rates of both flops and bytes. The roof comes from the run's
/// calibration or, without one, from the best rates of any kernel.
inline std::optional<Figure> roofline(const KernelIndex& index, const Origin& origin) {
  std::vector<Dot> dots;
  WorkRates best{0, 0};
  bool any_unclustered = false;
  bool any_estimate = false;
  for (const Kernel* kernel : index.kernels()) {
    auto rates = work_rates(*kernel);
    const bool is_estimate = !rates;
    if (is_estimate) rates = estimated_work_rates(*kernel);
    if (!rates) continue;
    any_estimate = any_estimate || is_estimate;
    best = {std::max(best.flops, rates->flops), std::max(best.bytes, rates->bytes)};
    if (std::min(rates->flops, rates->bytes) < 1e-9) continue;
    dots.push_back(index.dot(kernel->name, {rates->flops / rates->bytes, rates->flops / 1e9}));
    any_unclustered = any_unclustered || dots.back().series == index.clustering.k;
  }
  if (dots.empty()) return std::nullopt;
  const WorkRates measured = calibrated_rates(origin);
  const bool is_calibrated = measured.flops > 0 && measured.bytes > 0;
  const double peak = (is_calibrated ? measured : best).flops / 1e9;
  const double bandwidth = (is_calibrated ? measured : best).bytes / 1e9;
  const double ridge = ratio_or_zero(peak, bandwidth);
  std::vector<double> intensities = values_of(dots, &Point2D::x);
  std::vector<double> rates = values_of(dots, &Point2D::y);
  intensities.insert(intensities.end(), {ridge / 2, ridge * 2});
  rates.insert(rates.end(), {peak / 4, peak * 1.2});

  std::vector<std::string> names = index.cluster_names();
  if (any_unclustered && !names.empty()) names.emplace_back("in no cluster");
  Canvas canvas;
  const Box frame{0, marker_legend(canvas, names), full_width, dots.size() > 20 ? 520.0 : 340.0};
  Plot plot{canvas, frame, Axis::logarithmic("flops per byte", intensities),
            Axis::logarithmic("GFLOP/s", rates)};
  const double start = std::max(plot.x().low(), plot.y().low() / bandwidth);
  plot.line({{start, start * bandwidth}, {ridge, peak}, {plot.x().high(), peak}}, ink,
            is_calibrated ? thick : dashed);
  plot.scatter(dots);
  const std::string title = "Roofline";
  return Figure{
      "roofline", title,
      fmt::format(
          "The roof is {:.3g} GB/s and {:.3g} GFLOP/s: {}. A kernel needs both flops and bytes to "
          "appear.{}",
          bandwidth, peak,
          is_calibrated
              ? "the run's calibration"
              : "the best that any of these kernels reached, as the run has no calibration",
          any_estimate ? " Where no work was declared, these are estimates, and the bytes are "
                         "those of all loads and stores of arrays."
                       : ""),
      canvas.document(title, frame.bottom())};
}

inline std::optional<Figure> call_time_boxes(const KernelIndex& index) {
  std::vector<Row> rows;
  std::vector<double> extremes;
  for (const Kernel* kernel : index.kernels()) {
    if (kernel->call_times.empty()) continue;
    rows.push_back(index.row(kernel->name));
    for (const double share : {0, 1})
      extremes.push_back(std::max(kernel->call_times.quantile(share), 1e-9));
  }
  if (rows.empty()) return std::nullopt;
  Canvas canvas;
  RowChart chart{canvas, rows, margin};
  const Column time =
      chart.column(Axis::logarithmic("self time of one call", extremes, duration_text));
  chart.draw([&](std::size_t row, double y) {
    const CallTimes& times = index[rows[row].name].call_times;
    for (const double extreme : {times.shortest, times.longest})
      canvas.marker({time.at(extreme), y}, 0, false);
    chart.box(time, y,
              {times.quantile(0.05), times.quantile(0.25), times.quantile(0.5),
               times.quantile(0.75), times.quantile(0.95)});
  });
  const std::string title = "Times of single calls";
  return Figure{"call-times", title,
                "A box holds the middle half of the calls, and its whiskers 90%. The rings are the "
                "shortest and the longest call.",
                chart.document(title)};
}

}  // namespace akin::detail::svg
