// Declares the eigendecomposition that principal components need. Its interface has no Eigen types,
// so that libakin can keep the solver apart from the program's own use of Eigen;
// tools/library/eigenvectors.cpp says why.
#pragma once

#include <cstddef>
#include <vector>

#include <akin/detail/api.hpp>

namespace akin::detail {

struct Eigenvectors {
  std::vector<double> values;   // The eigenvalues, the largest first.
  std::vector<double> vectors;  // The eigenvectors in the same order, one after the other.
};

/// Decomposes a symmetric, positive semi-definite matrix of `size` rows and columns.
AKIN_API Eigenvectors eigenvectors(const double* matrix, std::size_t size);

}  // namespace akin::detail
