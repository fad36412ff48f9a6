// Portability scores and rank correlations as CSV.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/report/portability_csv.hpp>

#include <akin/detail/portability/report/words.hpp>
#include <akin/detail/support/csv_cell.hpp>

namespace akin::detail::scoring {

template <class Result>
std::string choice_cells(const Result& result) {
  return fmt::format("{},{}\n", csv::text_cell(joined(result.platforms, "; ")),
                     result.options.non_zero_pp ? "yes" : "no");
}

/// `cells_of(score)` gives one string for each row of a score, with the cells under `headings`.
template <class Cells>
std::string scores_csv(const Portability& result, const char* headings, Cells cells_of) {
  const auto metrics = has_complexity(result) ? complexity_names() : decltype(complexity_names()){};
  std::string text = fmt::format("Problem,Application,Problem Size,{},", headings);
  for (const auto& metric : metrics)
    text +=
        csv::text_cell(complexity_title(metric.second, result.options.complexity_metric_absolute)) +
        ',';
  text += "Platforms,Non-zero PP\n";
  for (const ScoredApplication& one : result.applications) {
    std::string ending;
    for (const auto& metric : metrics)
      ending += one.complexity.empty() ? "," : fmt::format("{},", one.complexity.at(metric.second));
    ending += choice_cells(result);
    const auto add = [&](const std::string& size, const PortabilityScore& score) {
      for (const std::string& cells : cells_of(score))
        text += fmt::format("{},{},{},{},{}", csv::text_cell(result.problem),
                            csv::text_cell(one.name), size, cells, ending);
    };
    for (std::size_t i = 0; i < result.sizes.size(); ++i) {
      if (result.sizes[i] > 0) add(fmt::format("{:.15g}", result.sizes[i]), one.by_size[i]);
    }
    if (!result.options.size) add(size_name(result.options), one);
  }
  return text;
}

}  // namespace akin::detail::scoring

namespace akin {

AKIN_API std::string efficiency_csv(const Portability& result) {
  return detail::scoring::scores_csv(
      result, "Hardware,Application Efficiency", [&](const PortabilityScore& score) {
        std::vector<std::string> rows;
        rows.reserve(result.platforms.size());
        for (const std::string& platform : result.platforms)
          rows.push_back(fmt::format("{},{}", detail::csv::text_cell(platform),
                                     score.efficiencies[rows.size()]));
        return rows;
      });
}

AKIN_API std::string portability_csv(const Portability& result) {
  return detail::scoring::scores_csv(
      result, "Performance Portability",
      [](const PortabilityScore& score) { return std::vector{fmt::format("{}", score.pp)}; });
}

AKIN_API std::string correlation_csv(const RankCorrelation& result) {
  using namespace detail;
  std::string text = "First Problem,Second Problem,Paradigms,Spearman,Platforms,Non-zero PP\n";
  for (const ProblemPair& pair : result.pairs) {
    text += fmt::format("{},{},{},{},{}", csv::text_cell(pair.first), csv::text_cell(pair.second),
                        pair.paradigms, pair.spearman ? fmt::format("{}", *pair.spearman) : "",
                        scoring::choice_cells(result));
  }
  return text;
}

}  // namespace akin
