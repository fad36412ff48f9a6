#pragma once

#include <cstddef>
#include <map>
#include <set>
#include <string>

#include <akin/analysis/rank_correlation.hpp>

#include <akin/detail/portability/rank_correlation.hpp>
#include <akin/detail/portability/selection.hpp>

namespace akin {

AKIN_API RankCorrelation rank_correlation(const Timings& data,
                                          const RankCorrelationOptions& options) {
  using namespace detail::p3;
  constexpr std::size_t most_problems = 100;
  if (options.by_complexity && data.code.empty())
    throw Error{"ranking by complexity needs the code's counts"};
  if (!options.problem.empty() && options.problems.empty())
    throw Error{"a rank correlation is of several problems; name them in `problems`"};
  std::set<std::string> problems =
      options.problems.empty() ? problems_in(data.timings) : std::set<std::string>{};
  for (const std::string& name : options.problems)
    problems.insert(problem_named(name, data.timings));
  if (problems.size() < 2 || problems.size() > most_problems) {
    detail::fail("a rank correlation takes 2 to {} problems, not {}", most_problems,
                 problems.size());
  }
  RankCorrelation result{options, {problems.begin(), problems.end()}, {}, {}, {}};
  result.options.remove_description = true;
  std::map<std::string, Ranking> rankings;
  std::set<std::string> platforms;
  for (const std::string& problem : problems) {
    PortabilityOptions own = static_cast<const PortabilityOptions&>(result.options);
    own.problem = problem;
    const Portability scores = portability(data, own);
    platforms.insert(scores.platforms.begin(), scores.platforms.end());
    for (const Warning& warning : scores.warnings)
      result.warnings.push_back({warning.code, problem + ": " + warning.message});
    for (const ScoredApplication& one : scores.applications) {
      if (options.by_complexity && one.complexity.empty()) continue;
      rankings[problem][one.name] =
          options.by_complexity ? one.complexity.at(options.complexity_metric) : one.pp;
    }
  }
  result.platforms.assign(platforms.begin(), platforms.end());
  for (auto first = problems.begin(); first != problems.end(); ++first) {
    for (auto second = std::next(first); second != problems.end(); ++second)
      correlate(rankings[*first], rankings[*second],
                result.pairs.emplace_back(ProblemPair{*first, *second, 0, {}}));
  }
  return result;
}

}  // namespace akin
