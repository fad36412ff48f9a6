// Portability scores as one page, with each of its figures as SVG too.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include <akin/report/portability_html.hpp>

#include <akin/detail/portability/report/cascade.hpp>
#include <akin/detail/portability/report/efficiencies.hpp>
#include <akin/detail/render/page.hpp>

namespace akin::detail::html {

inline std::vector<std::string> chart_names() {
  return {"cascade",        "navchart", "combined",     "heatmap",
          "double-heatmap", "boxplot",  "time-barplot", "complexity-comparison"};
}

/// Why the chart can't be drawn, or nothing if it can.
inline std::string obstacle_to(const std::string& chart, const Portability& result,
                               const ChartOptions& charts) {
  const PortabilityOptions& options = result.options;
  const bool compares = chart == "complexity-comparison";
  if ((chart == "navchart" || chart == "combined" || compares) && !scoring::has_complexity(result))
    return "needs the code's counts; give `Timings::code`";
  if (compares && options.complexity_metric_absolute)
    return "compares percentages of plain C++, and no absolute values";
  if (compares && charts.compare_metric == options.complexity_metric)
    return "needs two different metrics";
  if (chart == "double-heatmap" && result.sizes.size() < 2) return "needs two sizes";
  if (chart == "boxplot" && options.size_rule != SizeRule::all)
    return "is only for all sizes or for one";
  return {};
}

/// The indices of the two sizes that the double heat map shows.
inline std::vector<std::size_t> two_sizes(const Portability& result, const ChartOptions& charts) {
  const auto index_of = [&](double size) {
    const auto found = std::find(result.sizes.begin(), result.sizes.end(), size);
    std::string all;
    for (const double one : result.sizes) append_item(all, fmt::format("{:.15g}", one));
    if (found == result.sizes.end()) fail("no row has the size {:.15g}; there are {}", size, all);
    return static_cast<std::size_t>(found - result.sizes.begin());
  };
  const std::size_t first = result.options.size ? index_of(*result.options.size) : 0;
  const std::size_t last = result.sizes.size() - 1;
  return {first, charts.second_size ? index_of(*charts.second_size) : first == last ? 0 : last};
}

inline Figure chart_named(const std::string& chart, const Portability& result,
                          const ChartOptions& charts) {
  if (chart == "cascade") return svg::cascade(result);
  if (chart == "navchart") return svg::navigation_chart(result, charts.log_complexity);
  if (chart == "combined") return svg::combined(result, charts.log_complexity);
  if (chart == "heatmap") return svg::efficiency_map(result);
  if (chart == "double-heatmap") return svg::efficiency_map(result, two_sizes(result, charts));
  if (chart == "boxplot") return svg::efficiency_boxes(result);
  if (chart == "time-barplot") return svg::time_bars(result);
  if (chart == "complexity-comparison")
    return svg::complexity_comparison(result, charts.compare_metric, charts.log_complexity);
  fail("no chart is named '{}'; there are {}", chart, joined(chart_names()));
}

inline Table score_table(const Portability& result) {
  std::vector<std::string> headings{"application", "#\u03a6"};
  for (const std::string& platform : result.platforms) headings.push_back('#' + platform);
  if (scoring::has_complexity(result))
    headings.push_back('#' + scoring::complexity_title(result.options.complexity_metric,
                                                       result.options.complexity_metric_absolute));
  Table table{headings};
  for (std::size_t i = 0; i < result.applications.size(); ++i) {
    const ScoredApplication& one = result.applications[i];
    std::vector<Cell> row{{name_of_kernel(one.name, i)}, value_cell(one.pp)};
    for (const double efficiency : one.efficiencies) row.push_back(value_cell(efficiency));
    if (!one.complexity.empty())
      row.push_back(value_cell(one.complexity.at(result.options.complexity_metric)));
    table.add_row(row);
  }
  return table;
}

inline void add_applications(Page& page, const Portability& result) {
  Table losses{{"application", "kernel", "platform", "#efficiency", "best", "what differs"}};
  for (std::size_t i = 0; i < result.applications.size(); ++i) {
    const ScoredApplication& one = result.applications[i];
    Markup platforms;
    for (const std::size_t platform : svg::platforms_best_first(one))
      platforms = platforms + element("li", result.platforms[platform] + ": " +
                                                value_text(one.efficiencies[platform]));
    page.add_card(i, element("h3", one.name) +
                         element("p", "\u03a6 " + value_text(one.pp) + ". Its platforms:") +
                         element("ol", platforms));
    for (const Shortfall& loss : one.shortfalls) {
      losses.add_row({{name_of_kernel(one.name, i)},
                      {name_of_kernel(loss.kernel)},
                      {loss.platform},
                      value_cell(loss.efficiency),
                      {loss.best},
                      {scoring::shortfall_words(loss)}});
    }
  }
  page.add(
      "scores", "Scores",
      "\u03a6, and the efficiency on each platform. Pick an application to mark it in the figures.",
      score_table(result));
  page.add("shortfalls", "Where they lose most",
           "Each one's features, against those of the best variant there.", losses);
}

}  // namespace akin::detail::html

namespace akin {

AKIN_API Report html_report(const Portability& result, const ChartOptions& options) {
  using namespace detail;
  html::Page page;
  const ScoredApplication& best = result.applications.front();
  page.say(best.pp > 0 ? html::name_of_kernel(best.name, 0) +
                             fmt::format(" has the highest \u03a6, {:.3f}, on {} of {}.", best.pp,
                                         svg::platforms_best_first(best).size(),
                                         counted(result.platforms.size(), "platform"))
                       : html::Markup{"No application runs on every platform."});
  page.say(scoring::pp_rule(result.options) + ". The platforms are " + joined(result.platforms) +
           '.');
  for (const Warning& warning : result.warnings) page.warn(warning.message);
  html::add_applications(page, result);
  for (const std::string& chart :
       options.charts.empty() ? html::chart_names() : distinct(options.charts)) {
    const std::string obstacle = html::obstacle_to(chart, result, options);
    if (obstacle.empty()) page.add(html::chart_named(chart, result, options));
    if (!obstacle.empty() && !options.charts.empty()) fail("the chart {} {}", chart, obstacle);
  }
  return std::move(page).finish(options.title, scoring::subject_of(result));
}

AKIN_API Report html_report(const RankCorrelation& result, const ChartOptions& options) {
  using namespace detail;
  html::Page page;
  const auto is_weaker = [](const ProblemPair& a, const ProblemPair& b) {
    return a.spearman < b.spearman;
  };
  const ProblemPair& closest =
      *std::max_element(result.pairs.begin(), result.pairs.end(), is_weaker);
  page.say(closest.spearman ? fmt::format("{} and {} order the paradigms most alike ({:.2f}).",
                                          closest.first, closest.second, *closest.spearman)
                            : "No two problems have three paradigms to order.");
  for (const Warning& warning : result.warnings) page.warn(warning.message);
  page.add(svg::correlation_map(result));
  return std::move(page).finish(options.title, "By " + scoring::ranked_by(result.options) + ". " +
                                                   scoring::pp_rule(result.options) + '.');
}

}  // namespace akin
