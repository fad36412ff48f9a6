// Computes the distance between every pair of kernels, or of a matrix's rows.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The result of `pairwise_distances` for a profile.
struct PairwiseDistances : Basis {
  std::vector<std::string> kernels;  ///< The kernel of each row and column.
  Matrix distances;                  ///< A symmetric matrix with a row and a column per kernel.
};

/// Returns the symmetric matrix of distances between the rows. Throws `Error` for over 5,000 rows.
[[nodiscard]] AKIN_API Matrix pairwise_distances(const Matrix& points,
                                                 Metric metric = Metric::euclidean);

/// Returns the distances between all kernels that have features. As in `match`, each distance uses
/// the features that both of its kernels have. Throws `Error` for over 5,000 kernels.
[[nodiscard]] AKIN_API PairwiseDistances pairwise_distances(const Profile& profile,
                                                            const AnalysisOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/pairwise.ipp>
#endif
