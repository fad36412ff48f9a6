// From a profile to the matrix that the algorithms take.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct FeatureMatrix : Basis {
  std::vector<std::string> kernels;
  Matrix values;    ///< A row per kernel and a column per feature, scaled and weighted.
  Matrix unscaled;  ///< The same, as `features` gives them.
};

/// A matrix has no gaps, so this leaves out the features that any kernel lacks.
[[nodiscard]] AKIN_API FeatureMatrix feature_matrix(const Profile& profile,
                                                    const AnalysisOptions& options = {});

/// Each column on the scale. `fixed` and `none` leave it as it is, and a constant one becomes 0.
[[nodiscard]] AKIN_API Matrix scaled(Matrix points, Scale scale);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/feature_matrix.ipp>
#endif
