// Defines the one workload of loads.hpp that has a scope.
#include <numeric>

#include <akin/scope.hpp>

#include "loads.hpp"

double loads::sum_in_a_scope(const std::vector<double>& values) {
  AKIN_SCOPE("sum");
  return std::accumulate(values.begin(), values.end(), 0.0);
}
