// Portability scores and rank correlations as text.
#pragma once

#include <string>

#include <akin/analysis/portability.hpp>
#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/api.hpp>

namespace akin {

[[nodiscard]] AKIN_API std::string to_string(const Portability& result);

[[nodiscard]] AKIN_API std::string to_string(const RankCorrelation& result);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/report/text.ipp>
#endif
