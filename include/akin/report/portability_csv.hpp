// Efficiencies and Φ as CSV: for each size, and then as they were chosen.
#pragma once

#include <string>

#include <akin/analysis/portability.hpp>
#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/api.hpp>

namespace akin {

[[nodiscard]] AKIN_API std::string efficiency_csv(const Portability& result);

[[nodiscard]] AKIN_API std::string portability_csv(const Portability& result);

[[nodiscard]] AKIN_API std::string correlation_csv(const RankCorrelation& result);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/report/csv.ipp>
#endif
