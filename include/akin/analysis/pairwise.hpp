// The distance between each two kernels.
#pragma once

#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct PairwiseDistances : Basis {
  std::vector<std::string> kernels;
  Matrix distances;  ///< A row and a column per kernel.
};

[[nodiscard]] AKIN_API Matrix pairwise_distances(const Matrix& points,
                                                 Metric metric = Metric::euclidean);

/// Each is over the features that its two kernels have, as in `match`.
[[nodiscard]] AKIN_API PairwiseDistances pairwise_distances(const Profile& profile,
                                                            const AnalysisOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/pairwise.ipp>
#endif
