// Defines the types in which the clustering functions take points and return labels.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <vector>

namespace akin {

/// A matrix of doubles, which converts to and from `Eigen::MatrixXd`.
///
/// Eigen aligns a `MatrixXd` by the vector instructions that a file is compiled for. One that
/// libakin had allocated would therefore crash a program built with `-march=native`. This type is
/// unaligned.
using Matrix = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign>;

/// The number of each row's cluster. akin numbers clusters from 0, in the order of their first
/// rows.
using RowLabels = std::vector<std::size_t>;

}  // namespace akin
