#include "kernels.hpp"

#include <numeric>

#include <akin/scope.hpp>

void laplacian(const Plate& heat, Plate& flow) {
  AKIN_SCOPE("laplacian");
  for (std::size_t row = 1; row < side - 1; ++row) {
    for (std::size_t column = 1; column < side - 1; ++column) {
      const std::size_t i = row * side + column;
      flow[i] = heat[i - 1] + heat[i + 1] + heat[i - side] + heat[i + side] - 4 * heat[i];
    }
  }
}

void update(Plate& heat, const Plate& flow) {
  AKIN_SCOPE("update");
  for (std::size_t i = 0; i < heat.size(); ++i) heat[i] += 0.2 * flow[i];
}

double total_heat(const Plate& heat) {
  AKIN_SCOPE("total heat");
  return std::accumulate(heat.begin(), heat.end(), 0.0);
}

double read_sensors(const Plate& heat, const std::vector<std::size_t>& cells) {
  AKIN_SCOPE("sensors");
  double sum = 0;
  for (const std::size_t cell : cells) sum += heat[cell];
  return sum / static_cast<double>(cells.size());
}
