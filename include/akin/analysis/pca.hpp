// Principal components, to draw kernels on a plane.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct Pca : Basis {
  std::vector<std::string> kernels;     ///< Empty for a matrix.
  Matrix coordinates;                   ///< A row per kernel and a column per component.
  Matrix components;                    ///< A row per component and a column per feature.
  std::vector<double> variance_shares;  ///< Of each component; zero if the kernels are all equal.
};

/// Gives fewer components if there are fewer features.
[[nodiscard]] AKIN_API Pca pca(const Matrix& points, std::size_t components = 2);

[[nodiscard]] AKIN_API Pca pca(const Profile& profile, std::size_t components = 2,
                               const AnalysisOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/pca.ipp>
#include <akin/detail/numeric/eigenvectors.ipp>
#endif
