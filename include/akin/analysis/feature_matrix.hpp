// Turns a profile into the matrix that the clustering algorithms take, and scales such a matrix.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The result of `feature_matrix`. The names of its columns are in `features`.
struct FeatureMatrix : Basis {
  std::vector<std::string> kernels;  ///< The kernel of each row.
  Matrix values;  ///< A row per kernel and a column per feature, scaled and weighted.
  /// The same matrix before scaling and weighting, with the values that `akin::features` gives.
  Matrix unscaled;
};

/// Returns the features of the profile's kernels as a matrix. A matrix has no gaps, so a feature
/// that any kernel lacks is left out for all. Throws `Error` if no feature remains.
[[nodiscard]] AKIN_API FeatureMatrix feature_matrix(const Profile& profile,
                                                    const AnalysisOptions& options = {});

/// Returns the matrix with each column scaled. `Scale::fixed` and `Scale::none` change nothing; the
/// other scales turn a constant column into zeros. Throws `Error` if the matrix is empty or holds a
/// value that is not finite.
[[nodiscard]] AKIN_API Matrix scaled(Matrix points, Scale scale);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/feature_matrix.ipp>
#endif
