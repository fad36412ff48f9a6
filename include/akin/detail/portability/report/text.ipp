// Portability scores and rank correlations as text.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/report/portability_text.hpp>

#include <akin/detail/portability/report/words.hpp>

namespace akin::detail::scoring {

inline std::string score_table(const Portability& result) {
  std::vector<std::string> headings{"\u03a6"};
  for (std::size_t i = 0; i < result.platforms.size(); ++i) headings.push_back(letter_of(i));
  if (has_complexity(result)) headings.emplace_back("code");
  Table table = table_of({"application"}, headings);
  for (const ScoredApplication& one : result.applications) {
    std::vector<std::string> row{one.name, fmt::format("{:.6f}", one.pp)};
    for (const double efficiency : one.efficiencies)
      row.push_back(efficiency > 0 ? value_text(efficiency) : "0");
    if (!one.complexity.empty())
      row.push_back(fmt::format("{:.1f}", one.complexity.at(result.options.complexity_metric)));
    table.add_row(row);
  }
  if (!has_complexity(result)) return table.text();
  return table.text() + "code: " +
         complexity_title(result.options.complexity_metric,
                          result.options.complexity_metric_absolute) +
         '\n';
}

inline std::string shortfall_lines(const Portability& result) {
  std::string lines;
  for (const ScoredApplication& one : result.applications) {
    if (!one.shortfalls.empty()) lines += fmt::format("where {} loses most\n", printable(one.name));
    for (const Shortfall& loss : one.shortfalls) {
      const std::string size =
          result.sizes.size() > 1 ? fmt::format(" at size {:.15g}", loss.size) : "";
      const auto platform =
          std::find(result.platforms.begin(), result.platforms.end(), loss.platform);
      lines += printable(fmt::format(
                   "  {}{} on {}, {:.2f} of {}: {}", loss.kernel, size,
                   letter_of(static_cast<std::size_t>(platform - result.platforms.begin())),
                   loss.efficiency, loss.best, shortfall_words(loss))) +
               '\n';
    }
  }
  return lines;
}

}  // namespace akin::detail::scoring

namespace akin {

AKIN_API std::string to_string(const Portability& result) {
  using namespace detail;
  using namespace scoring;
  std::string report = fmt::format(
      "{}\n{}. Efficiencies on {}:\n{}", printable(subject_of(result)), pp_rule(result.options),
      counted(result.platforms.size(), "platform"), indented_list(lettered(result.platforms)));
  add_paragraph(report, score_table(result));
  add_paragraph(report, shortfall_lines(result));
  add_paragraph(report, warning_lines(result.warnings));
  return report;
}

AKIN_API std::string to_string(const RankCorrelation& result) {
  using namespace detail;
  std::string report =
      fmt::format("Spearman's rank correlation of paradigms, by {}\n{}. The platforms are:\n{}",
                  scoring::ranked_by(result.options), scoring::pp_rule(result.options),
                  indented_list(result.platforms));
  Table table = table_of({"problem", "problem"}, {"paradigms", "correlation"});
  for (const ProblemPair& pair : result.pairs)
    table.add_row({pair.first, pair.second, std::to_string(pair.paradigms),
                   pair.spearman ? value_text(*pair.spearman) : "-"});
  add_paragraph(report, table.text());
  add_paragraph(report, warning_lines(result.warnings));
  return report;
}

}  // namespace akin
