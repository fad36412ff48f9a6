// Implements `cluster`, for a profile and for a matrix.
#pragma once

#include <Eigen/Core>
#include <string>

#include <akin/analysis/cluster.hpp>

#include <akin/detail/cluster/cluster_matrix.hpp>

namespace akin {

AKIN_API Clustering cluster(const Profile& profile, const ClusterOptions& options) {
  return detail::cluster_matrix(feature_matrix(profile, options), options, &profile);
}

AKIN_API Clustering cluster(const Matrix& points, const ClusterOptions& options) {
  if (!options.features.empty() || !options.weights.empty()) {
    throw Error{"a matrix has no named features; pick and weigh its columns with Eigen"};
  }
  FeatureMatrix matrix{{}, {}, scaled(points, options.scale), points};
  matrix.scale = options.scale;
  matrix.metric = options.metric;
  for (Eigen::Index i = 0; i < points.rows(); ++i) matrix.kernels.push_back(std::to_string(i));
  for (Eigen::Index i = 0; i < points.cols(); ++i) matrix.features.push_back(std::to_string(i));
  return detail::cluster_matrix(matrix, options, nullptr);
}

}  // namespace akin
