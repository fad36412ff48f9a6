#include "references.hpp"

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <random>

namespace {

using std::size_t;
using Vector = std::vector<double>;

std::vector<size_t> shuffled_indices(size_t count) {
  std::vector<size_t> indices(count);
  std::iota(indices.begin(), indices.end(), 0);
  std::shuffle(indices.begin(), indices.end(), std::minstd_rand{});
  return indices;
}

akin::Kernel triad() {
  constexpr size_t n = 4'000'000;
  Vector a(n), b(n, 1), c(n, 2);
  return akin::measure("triad", [&] {
    for (size_t i = 0; i < n; ++i) a[i] = b[i] + 3 * c[i];
  });
}

akin::Kernel matrix_product() {
  constexpr size_t n = 300;
  Vector a(n * n, 1), b(n * n, 2), c(n * n);
  return akin::measure("matrix product", [&] {
    for (size_t i = 0; i < n; ++i) {
      for (size_t k = 0; k < n; ++k) {
        const double factor = a[i * n + k];
        for (size_t j = 0; j < n; ++j) c[i * n + j] += factor * b[k * n + j];
      }
    }
  });
}

akin::Kernel sparse_product() {
  constexpr size_t rows = 20'000;
  constexpr size_t per_row = 27;
  std::vector<size_t> columns = shuffled_indices(rows * per_row);
  for (size_t& column : columns) column %= rows;
  Vector values(columns.size(), 1), x(rows, 1), y(rows);
  return akin::measure("sparse product", [&] {
    for (size_t row = 0; row < rows; ++row) {
      double sum = 0;
      for (size_t i = row * per_row; i < (row + 1) * per_row; ++i) sum += values[i] * x[columns[i]];
      y[row] = sum;
    }
  });
}

akin::Kernel forward_substitution() {
  constexpr size_t n = 100'000;
  Vector lower(n, 1), diagonal(n, 3), rhs(n, 2), x(n);
  return akin::measure("forward substitution", [&] {
    for (size_t i = 1; i < n; ++i) x[i] = (rhs[i] - lower[i] * x[i - 1]) / diagonal[i];
  });
}

akin::Kernel sort() {
  const std::vector<size_t> shuffled = shuffled_indices(50'000);
  std::vector<size_t> keys;
  return akin::measure("sort", [&] {
    keys = shuffled;
    std::sort(keys.begin(), keys.end());
  });
}

}  // namespace

std::vector<akin::Kernel> measure_references() {
  return {triad(), matrix_product(), sparse_product(), forward_substitution(), sort()};
}
