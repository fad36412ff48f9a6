// Portability scores and rank correlations as CSV, with a header line.
#pragma once

#include <string>

#include <akin/analysis/portability.hpp>
#include <akin/analysis/rank_correlation.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// A row for each application, size and platform, with the efficiency. Unless one size was chosen,
/// further rows hold the efficiencies that the rule for sizes gives.
[[nodiscard]] AKIN_API std::string efficiency_csv(const Portability& result);

/// A row for each application and size, with Φ. Unless one size was chosen, a further row holds the
/// Φ that the rule for sizes gives.
[[nodiscard]] AKIN_API std::string portability_csv(const Portability& result);

/// A row for each pair of problems, with Spearman's coefficient.
[[nodiscard]] AKIN_API std::string correlation_csv(const RankCorrelation& result);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/portability/report/csv.ipp>
#endif
