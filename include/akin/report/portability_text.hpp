// Portability scores and rank correlations as text.
#pragma once

#include <string>

#include <akin/analysis/portability.hpp>
#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// Each application's Φ, efficiencies, complexity and shortfalls.
[[nodiscard]] AKIN_API std::string to_string(const Portability& result);

/// Spearman's coefficient for each pair of problems.
[[nodiscard]] AKIN_API std::string to_string(const RankCorrelation& result);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/report/text.ipp>
#endif
