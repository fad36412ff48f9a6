// Spearman's rank correlation of the paradigms between problems.
#pragma once

#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/rank_correlation.hpp>

#include <akin/detail/portability/selection.hpp>
#include <akin/detail/support/arithmetic.hpp>

namespace akin::detail::scoring {

/// The ranks of the values, shifted so that their mean is zero. Ties share their mean rank.
inline std::vector<double> centred_ranks(const std::vector<double>& values) {
  std::vector<double> ranks;
  for (const double value : values) {
    double lead = 0;
    for (const double other : values) lead += other < value ? 0.5 : other > value ? -0.5 : 0;
    ranks.push_back(lead);
  }
  return ranks;
}

using Ranking = std::map<std::string, double>;

inline void correlate(const Ranking& first, const Ranking& second, ProblemPair& pair) {
  std::vector<double> a;
  std::vector<double> b;
  for (const auto& [paradigm, value] : first) {
    if (second.count(paradigm) == 0) continue;
    a.push_back(value);
    b.push_back(second.at(paradigm));
  }
  a = centred_ranks(a);
  b = centred_ranks(b);
  const auto dot = [](const auto& x, const auto& y) {
    return std::inner_product(x.begin(), x.end(), y.begin(), 0.0);
  };
  const double scale = std::sqrt(dot(a, a) * dot(b, b));
  pair.paradigms = a.size();
  if (a.size() >= 3 && scale > 0) pair.spearman = ratio_or_zero(dot(a, b), scale);
}

}  // namespace akin::detail::scoring

namespace akin {

AKIN_API RankCorrelation rank_correlation(const Timings& data,
                                          const RankCorrelationOptions& options) {
  using namespace detail::scoring;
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
