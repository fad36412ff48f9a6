// Tells whether paradigms rank in the same order from one problem to the next.
#pragma once

#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/portability.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/error.hpp>
#include <akin/model/timings.hpp>

namespace akin {

/// The options of `rank_correlation`. Those of `PortabilityOptions` apply to each problem.
struct RankCorrelationOptions : PortabilityOptions {
  std::vector<std::string> problems;  ///< The problems to compare; all, if it is empty.
  bool by_complexity = false;         ///< Ranks by `complexity_metric`, and not by Φ.
};

/// How alike two problems rank the paradigms.
struct ProblemPair {
  std::string first;          ///< The name of one problem.
  std::string second;         ///< The name of the other.
  std::size_t paradigms = 0;  ///< The number of paradigms that both problems have.
  /// Spearman's coefficient, from -1 to 1. It is absent for fewer than three paradigms, or if they
  /// are all tied in one problem.
  std::optional<double> spearman;
};

/// The correlations between all pairs of problems.
struct RankCorrelation {
  RankCorrelationOptions options;      ///< The options that were used.
  std::vector<std::string> problems;   ///< Their whole names, sorted.
  std::vector<std::string> platforms;  ///< The platforms that any of the problems has.
  std::vector<ProblemPair> pairs;      ///< One entry for each two problems.
  std::vector<Warning> warnings;       ///< The warnings from scoring each problem.
};

/// Scores each problem, and correlates the rankings. A paradigm is ranked by its fastest variant.
/// Throws unless there are 2 to 100 problems, and as `portability` does.
[[nodiscard]] AKIN_API RankCorrelation rank_correlation(const Timings& data,
                                                        const RankCorrelationOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/rank_correlation.ipp>
#endif
