// The distance between each two kernels.
#pragma once

#include <Eigen/Core>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct PairwiseDistances : Basis {
  std::vector<std::string> kernels;
  Eigen::MatrixXd distances;  ///< A row and a column per kernel.
};

[[nodiscard]] AKIN_API Eigen::MatrixXd pairwise_distances(const Eigen::MatrixXd& points,
                                                          Metric metric = Metric::euclidean);

/// Each is over the features that its two kernels have, as in `match`.
[[nodiscard]] AKIN_API PairwiseDistances pairwise_distances(const Profile& profile,
                                                            const AnalysisOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/pairwise.ipp>
#endif
