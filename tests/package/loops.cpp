// Loops as kernels have them, each directly inside a scope. check_vectorisation compiles them with
// and without their scopes.
#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include <akin/scope.hpp>

using std::size_t;
using Vector = std::vector<double>;

void by_size(Vector& y, const Vector& x) {
  AKIN_SCOPE("k");
  for (size_t i = 0; i < y.size(); ++i) y[i] += 2 * x[i];
}

void with_work(Vector& y, const Vector& x) {
  AKIN_SCOPE("k", akin::Work{2 * y.size(), 24 * y.size()});
  for (size_t i = 0; i < y.size(); ++i) y[i] += 3 * x[i];
}

void by_range(Vector& y) {
  AKIN_SCOPE("k");
  for (double& value : y) value *= 3;
}

void by_pointers(double* y, const double* x, int size) {
  AKIN_SCOPE("k");
  for (int i = 0; i < size; ++i) y[i] += 2 * x[i];
}

void by_algorithm(Vector& y, const Vector& x) {
  AKIN_SCOPE("k");
  std::transform(x.begin(), x.end(), y.begin(), [](double value) { return 3 * value; });
}

int reduction(const std::vector<int>& x) {
  AKIN_SCOPE("k");
  return std::accumulate(x.begin(), x.end(), 0);
}

void stencil(Vector& y, const Vector& x) {
  AKIN_SCOPE("k");
  for (size_t i = 1; i + 1 < y.size(); ++i) y[i] = x[i - 1] + x[i + 1];
}

void repeated(Vector& y, const Vector& x, int steps) {
  for (int step = 0; step < steps; ++step) {
    AKIN_SCOPE("k");
    for (size_t i = 0; i < y.size(); ++i) y[i] += 2 * x[i];
  }
}

void nested_scopes(Vector& y, const Vector& x) {
  AKIN_SCOPE("outer");
  {
    AKIN_SCOPE("inner");
    for (size_t i = 0; i < y.size(); ++i) y[i] += 4 * x[i];
  }
}

void begun_and_ended(Vector& y, const Vector& x) {
  AKIN_BEGIN("k");
  for (size_t i = 0; i < y.size(); ++i) y[i] += 5 * x[i];
  AKIN_END("k");
}

struct Mesh {
  void scale();
  void sweep();

  Vector a, b;
  size_t size = 0;
};

void Mesh::scale() {
  AKIN_SCOPE("k");
  for (size_t i = 0; i < size; ++i) a[i] = 3 * b[i];
}

void Mesh::sweep() {
  AKIN_SCOPE("k");
  for (size_t pass = 0; pass < size; ++pass) {
    for (size_t i = 0; i < a.size(); ++i) a[i] += 3 * b[i];
  }
}
