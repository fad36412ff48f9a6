// Tells what an analysis of a profile would rest on.
#pragma once

#include <akin/analysis/basis.hpp>

#include <akin/detail/compare/population.hpp>

namespace akin {

AKIN_API Basis basis_of(const Profile& profile, const AnalysisOptions& options) {
  return detail::Population{profile, nullptr, options}.basis();
}

}  // namespace akin
