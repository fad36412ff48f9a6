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

struct ChartOptions {
  std::string title = "akin portability";
  std::vector<std::string> charts;    ///< By name; if empty, all that there is data for.
  std::optional<double> second_size;  ///< Of `double-heatmap`: else the largest, or the smallest.
  ComplexityMetric compare_metric = ComplexityMetric::sloc;  ///< Across `complexity-comparison`.
  bool log_complexity = false;
};

/// Throws if a chart that was named can't be drawn.
[[nodiscard]] AKIN_API Report html_report(const Portability& result,
                                          const ChartOptions& options = {});

[[nodiscard]] AKIN_API Report html_report(const RankCorrelation& result,
                                          const ChartOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/report/html.ipp>
#endif
