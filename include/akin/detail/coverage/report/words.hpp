// The phrases that all forms of the report on coverage share.
#pragma once

#include <algorithm>

#include <akin/analysis/coverage.hpp>

namespace akin::detail {

/// Returns whether any kernel has a time. If none has, each has an equal share.
inline bool has_times(const Coverage& coverage) {
  return std::any_of(coverage.kernels.begin(), coverage.kernels.end(),
                     [](const CoveredKernel& kernel) { return kernel.has_time; });
}

/// Names what the shares are shares of.
inline const char* whole_of_shares(const Coverage& coverage) {
  return has_times(coverage) ? "the time" : "the kernels";
}

}  // namespace akin::detail
