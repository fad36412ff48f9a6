// Computes eigenvectors with Eigen. This is the only file that includes one of its solvers.
#pragma once

#include <Eigen/SVD>
#include <cstddef>

#include <akin/detail/numeric/eigenvectors.hpp>

namespace akin::detail {

AKIN_API Eigenvectors eigenvectors(const double* matrix, std::size_t size) {
  using Square = Eigen::Matrix<double, Eigen::Dynamic, Eigen::Dynamic, Eigen::DontAlign>;
  const auto rows = static_cast<Eigen::Index>(size);
  // The singular vectors of such a matrix are its eigenvectors. Eigen's eigensolver is faster past
  // 200 rows, but would add a quarter to the time that a header-only program takes to compile.
  const Eigen::JacobiSVD<Square, Eigen::NoQRPreconditioner> solver{Square::Map(matrix, rows, rows),
                                                                   Eigen::ComputeFullV};
  const double* values = solver.singularValues().data();
  const double* vectors = solver.matrixV().data();
  return {{values, values + size}, {vectors, vectors + size * size}};
}

}  // namespace akin::detail
