// The charts of P3 analysis: the cascade plot, the navigation chart, both together with Φ by size,
// and one complexity metric against another.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <numeric>
#include <string>
#include <vector>

#include <akin/detail/portability/report/frame.hpp>

namespace akin::detail::svg {

inline std::vector<std::size_t> platforms_best_first(const ScoredApplication& one) {
  std::vector<std::size_t> order;
  for (std::size_t i = 0; i < one.efficiencies.size(); ++i) {
    if (one.efficiencies[i] > 0) order.push_back(i);
  }
  std::stable_sort(order.begin(), order.end(),
                   [&](auto a, auto b) { return one.efficiencies[a] > one.efficiencies[b]; });
  return order;
}

inline double application_legend(Canvas& canvas, const Portability& result) {
  std::vector<std::string> names;
  names.reserve(result.applications.size());
  for (const ScoredApplication& one : result.applications) names.push_back(one.name);
  return marker_legend(canvas, names);
}

/// Draws each application's efficiencies from its best platform to its worst. The line drops to
/// zero after the last supported platform.
inline void draw_cascade(Canvas& canvas, const Box& frame, const Portability& result) {
  Plot plot{canvas, frame,
            Axis::linear("platforms, each application's best first",
                         {1, real(result.platforms.size())}, 0.04, whole_label),
            Axis::linear("application efficiency", {0, 1})};
  for (std::size_t i = result.applications.size(); i-- > 0;) {
    const ScoredApplication& one = result.applications[i];
    std::vector<Point2D> line;
    for (const std::size_t platform : platforms_best_first(one))
      line.push_back({real(line.size() + 1), one.efficiencies[platform]});
    canvas.group(one.name, i, [&] {
      plot.line(line, colour_of(i));
      if (!line.empty() && line.size() < result.platforms.size())
        plot.line({line.back(), {line.back().x, 0}}, colour_of(i), dashed);
      for (const Point2D& spot : line) canvas.marker(plot.at(spot), i);
    });
  }
}

inline Figure cascade(const Portability& result) {
  PortabilityFigure figure{result};
  Canvas& canvas = figure.canvas;
  const Box frame{0, application_legend(canvas, result), full_width, 380};
  draw_cascade(canvas, frame, result);
  RowChart chart{canvas, application_rows(result), frame.bottom()};
  const Column pp = chart.column(Axis::linear("\u03a6", {0, 1}, 0), 0, 0.5);
  canvas.text({pp.left + pp.width + 24, frame.bottom() + 29}, "its platforms, the best first");
  chart.draw([&](std::size_t row, double y) {
    const ScoredApplication& one = result.applications[row];
    chart.bar(pp, y, 0, one.pp, colour_of(row));
    std::string letters;
    for (const std::size_t platform : platforms_best_first(one))
      append_item(letters, scoring::letter_of(platform), " ");
    canvas.text({pp.left + pp.width + 24, y}, shortened(letters, 40));
  });
  return figure.finish(
      "cascade", "Cascade",
      "A line that stays high is portable. A dashed drop is where its supported platforms end.",
      chart.bottom());
}

inline std::vector<Dot> complexity_dots(const Portability& result, ComplexityMetric x,
                                        std::optional<ComplexityMetric> y) {
  std::vector<Dot> dots;
  for (std::size_t i = 0; i < result.applications.size(); ++i) {
    const ScoredApplication& one = result.applications[i];
    if (!one.complexity.empty())
      dots.push_back({one.name, {one.complexity.at(x), y ? one.complexity.at(*y) : one.pp}, i, i});
  }
  return dots;
}

inline Axis complexity_axis(const Portability& result, ComplexityMetric metric,
                            const std::vector<double>& values, bool is_logarithmic) {
  const std::string title =
      scoring::complexity_title(metric, result.options.complexity_metric_absolute);
  return is_logarithmic ? Axis::logarithmic(title, values) : Axis::linear(title, values);
}

inline void draw_navigation(Canvas& canvas, const Box& frame, const Portability& result,
                            bool is_logarithmic) {
  const ComplexityMetric metric = result.options.complexity_metric;
  const std::vector<Dot> dots = complexity_dots(result, metric, {});
  Plot{canvas, frame, complexity_axis(result, metric, values_of(dots, &Point2D::x), is_logarithmic),
       Axis::linear("performance portability, \u03a6", {0, 1})}
      .scatter(dots);
}

inline Figure navigation_chart(const Portability& result, bool is_logarithmic) {
  PortabilityFigure figure{result};
  const Box frame{0, application_legend(figure.canvas, result), full_width, 420};
  draw_navigation(figure.canvas, frame, result, is_logarithmic);
  return figure.finish("navchart", "Navigation chart",
                       "The top left is portable, and takes little code.", frame.bottom());
}

inline Figure combined(const Portability& result, bool is_logarithmic) {
  PortabilityFigure figure{result};
  Canvas& canvas = figure.canvas;
  const double top = application_legend(canvas, result);
  draw_cascade(canvas, {0, top, full_width / 2, 400}, result);
  draw_navigation(canvas, {full_width / 2, top, full_width / 2, 400}, result, is_logarithmic);
  canvas.text({margin, top + 416}, "\u03a6 at each size", bold);
  std::vector<std::string> sizes;
  sizes.reserve(result.sizes.size());
  for (const double size : result.sizes)
    sizes.push_back(size > 0 ? fmt::format("{:.7g}", size) : "any");
  const double bottom = draw_grid(
      canvas, top + 424, application_rows(result), sizes, [&](std::size_t row, std::size_t size) {
        return std::vector{std::optional{result.applications[row].by_size[size].pp}};
      });
  return figure.finish("combined", "Cascade, navigation chart and size scaling",
                       "The table has all sizes, whichever were chosen above it.", bottom);
}

inline Figure complexity_comparison(const Portability& result, ComplexityMetric across,
                                    bool is_logarithmic) {
  PortabilityFigure figure{result};
  const std::vector<Dot> dots = complexity_dots(result, across, result.options.complexity_metric);
  std::vector<double> both = values_of(dots, &Point2D::x);
  for (const Dot& dot : dots) both.push_back(dot.values.y);
  const Box frame{0, application_legend(figure.canvas, result), full_width, 480};
  Plot plot{figure.canvas, frame, complexity_axis(result, across, both, is_logarithmic),
            complexity_axis(result, result.options.complexity_metric, both, is_logarithmic)};
  plot.line({{plot.x().low(), plot.x().low()}, {plot.x().high(), plot.x().high()}}, grey, dashed);
  plot.scatter(dots);
  return figure.finish("complexity-comparison", "One complexity metric against another",
                       "On the dashed line, both say the same of a paradigm.", frame.bottom());
}

}  // namespace akin::detail::svg
