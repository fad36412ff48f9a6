// Portability scores as one page, with each of its figures as SVG too.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/portability.hpp>
#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/api.hpp>
#include <akin/report/figure.hpp>

namespace akin {

/// The options of a page about portability.
struct ChartOptions {
  std::string title = "akin portability";  ///< The heading of the page.
  /// The charts to draw, from cascade, navchart, combined, heatmap, double-heatmap, boxplot,
  /// time-barplot and complexity-comparison. If it is empty, all that have data are drawn.
  std::vector<std::string> charts;
  /// The second size of double-heatmap. By default it is the largest, or the smallest if the first
  /// size is the largest.
  std::optional<double> second_size;
  /// The metric on the horizontal axis of complexity-comparison.
  ComplexityMetric compare_metric = ComplexityMetric::sloc;
  bool log_complexity = false;  ///< Draws complexities on logarithmic axes.
};

/// A page with the scores and their charts. Throws if a chart that was named can't be drawn.
[[nodiscard]] AKIN_API Report html_report(const Portability& result,
                                          const ChartOptions& options = {});

/// A page with a heat map of the coefficients. Of the options, it uses only the title.
[[nodiscard]] AKIN_API Report html_report(const RankCorrelation& result,
                                          const ChartOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/report/html.ipp>
#endif
