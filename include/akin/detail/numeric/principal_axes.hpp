#pragma once

#include <Eigen/Eigenvalues>

#include <akin/detail/numeric/points.hpp>

namespace akin::detail {

inline constexpr Eigen::Index most_axes = 1000;  // their covariance is a square of them

struct PrincipalAxes {
  Points directions;        // a column each, the widest first
  Eigen::VectorXd spreads;  // the sums of squares along them
  Points coordinates;       // of the centred points
};

/// Each direction's largest entry is positive, so that a picture doesn't flip between runs.
inline PrincipalAxes principal_axes(Points points) {
  if (points.cols() > most_axes) {
    fail("there are {} features, and akin takes up to {}", points.cols(), most_axes);
  }
  const Points mean = centroids(points, one_cluster(points));
  points.rowwise() -= mean.row(0);
  const Points scatter = points.transpose().lazyProduct(points);
  const Eigen::SelfAdjointEigenSolver<Points> solver{scatter};
  PrincipalAxes axes{
      solver.eigenvectors().rowwise().reverse(), solver.eigenvalues().reverse().cwiseAbs(), {}};
  for (Eigen::Index i = 0; i < points.cols(); ++i) {
    auto direction = axes.directions.col(i);
    if (-direction.minCoeff() > direction.maxCoeff()) direction *= -1;
  }
  axes.coordinates = points.lazyProduct(axes.directions);
  return axes;
}

}  // namespace akin::detail
