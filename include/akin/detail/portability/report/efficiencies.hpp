// Efficiencies as a heat map and as boxes, times as bars, and the correlation of problems.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include <akin/detail/portability/report/frame.hpp>

namespace akin::detail::svg {

/// A heat map of the efficiencies as they were scored, or else side by side at the two sizes with
/// these indices.
inline Figure efficiency_map(const Portability& result,
                             const std::vector<std::size_t>& sizes = {}) {
  std::string subject = scoring::subject_of(result);
  if (!sizes.empty())
    subject = fmt::format("{}, size {:.15g} on the left and {:.15g} on the right", result.problem,
                          result.sizes[sizes[0]], result.sizes[sizes[1]]);
  PortabilityFigure figure{subject, result.options, result.platforms};
  shade_legend(figure.canvas, "application efficiency");
  std::vector<std::string> columns = scoring::lettered(result.platforms);
  columns.emplace_back("\u03a6");
  const double bottom = draw_grid(figure.canvas, 36, application_rows(result), columns,
                                  [&](std::size_t row, std::size_t column) {
                                    const ScoredApplication& one = result.applications[row];
                                    const auto cell = [&](const PortabilityScore& score) {
                                      if (column == result.platforms.size())
                                        return std::optional{score.pp};
                                      return score.efficiencies[column] > 0
                                                 ? std::optional{score.efficiencies[column]}
                                                 : std::nullopt;
                                    };
                                    return sizes.empty() ? std::vector{cell(one)}
                                                         : std::vector{cell(one.by_size[sizes[0]]),
                                                                       cell(one.by_size[sizes[1]])};
                                  });
  return figure.finish(sizes.empty() ? "heatmap" : "double-heatmap",
                       sizes.empty() ? "Efficiencies" : "Efficiencies at two sizes",
                       "A dash is an unsupported platform, whose efficiency is zero.", bottom);
}

inline Figure efficiency_boxes(const Portability& result) {
  PortabilityFigure figure{result};
  RowChart chart{figure.canvas, application_rows(result), margin};
  const Column efficiency = chart.column(Axis::linear("application efficiency", {0, 1}, 0));
  chart.draw([&](std::size_t row, double y) {
    const auto at = [&](double share) {
      return quantile(result.applications[row].workload_efficiencies, share);
    };
    chart.box(efficiency, y, {at(0), at(0.25), at(0.5), at(0.75), at(1)});
  });
  return figure.finish("boxplot", "Spread of the efficiencies",
                       "Over all platforms and workloads, with the zeros of unsupported ones. The "
                       "whiskers are the extremes.",
                       chart.bottom());
}

inline Figure time_bars(const Portability& result) {
  struct Bar {
    std::size_t platform;
    double value;
  };
  std::vector<Row> rows;
  std::vector<Bar> bars;
  std::vector<double> range;
  for (std::size_t platform = 0; platform < result.platforms.size(); ++platform) {
    for (std::size_t i = 0; i < result.applications.size(); ++i) {
      const std::optional<double> value = result.applications[i].values[platform];
      if (!value) continue;
      rows.push_back({result.applications[i].name + " on " + scoring::letter_of(platform), i});
      bars.push_back({platform, *value});
      range.insert(range.end(), {*value, *value / 2});
    }
  }
  const double size = result.options.size.value_or(result.sizes.back());
  PortabilityFigure figure{result.problem + (size > 0 ? fmt::format(", size {:.15g}", size) : ""),
                           result.options, result.platforms};
  RowChart chart{figure.canvas, rows, margin};
  const Column time = chart.column(
      result.values_are_seconds
          ? Axis::logarithmic("time", range, duration_text)
          : Axis::logarithmic(result.options.higher_is_better ? "rate" : "time", range));
  chart.draw([&](std::size_t row, double y) {
    chart.bar(time, y, time.axis.low(), bars[row].value, colour_of(bars[row].platform));
  });
  return figure.finish(
      "time-barplot", "Times",
      "Summed over the workloads of one size, on a logarithmic axis. Each colour is a platform.",
      chart.bottom());
}

inline Figure correlation_map(const RankCorrelation& result) {
  PortabilityFigure figure{"by " + scoring::ranked_by(result.options), result.options,
                           result.platforms};
  std::vector<Row> rows;
  rows.reserve(result.problems.size());
  for (const std::string& problem : result.problems) rows.push_back({problem});
  std::map<std::pair<std::string, std::string>, std::optional<double>> spearman;
  for (const ProblemPair& pair : result.pairs) spearman[{pair.first, pair.second}] = pair.spearman;
  const auto coefficient = [&](std::size_t row, std::size_t column) {
    return std::vector{
        spearman[{result.problems[std::min(row, column)], result.problems[std::max(row, column)]}]};
  };
  return figure.finish("rank-correlation", "Rank correlation of paradigms between problems",
                       "Spearman's coefficient: 1 if the paradigms come in the same order, and -1 "
                       "if in the opposite.",
                       draw_grid(figure.canvas, margin, rows, result.problems, coefficient, -1));
}

}  // namespace akin::detail::svg
