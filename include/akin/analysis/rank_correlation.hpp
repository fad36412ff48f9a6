// Do paradigms come in the same order from one problem to the next?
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

struct RankCorrelationOptions : PortabilityOptions {
  std::vector<std::string> problems;  ///< All, if empty.
  bool by_complexity = false;         ///< Ranks by `complexity_metric`, and not by Φ.
};

struct ProblemPair {
  std::string first;
  std::string second;
  std::size_t paradigms = 0;       ///< That both have.
  std::optional<double> spearman;  ///< Absent for fewer than three, or if one side's are all tied.
};

struct RankCorrelation {
  RankCorrelationOptions options;
  std::vector<std::string> problems;
  std::vector<std::string> platforms;  ///< Of any of them.
  std::vector<ProblemPair> pairs;
  std::vector<Warning> warnings;
};

/// Spearman's coefficient for each two problems. The fastest variant stands for its paradigm.
[[nodiscard]] AKIN_API RankCorrelation rank_correlation(const Timings& data,
                                                        const RankCorrelationOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/rank_correlation.ipp>
#endif
