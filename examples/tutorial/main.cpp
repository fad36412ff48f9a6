#include <cstdio>
#include <random>

#include <akin/akin.hpp>

#include "kernels.hpp"

int main() {
  Plate heat(side * side, 20);
  Plate flow(side * side);
  heat[side * side / 2 + side / 2] = 1e6;

  std::mt19937_64 random{1};
  std::vector<std::size_t> sensors(1'000'000);
  for (std::size_t& cell : sensors) cell = random() % heat.size();

  for (int step = 1; step <= 300; ++step) {
    laplacian(heat, flow);
    update(heat, flow);
    const double total = total_heat(heat);
    const double mean = read_sensors(heat, sensors);
    if (step % 100 == 0) std::printf("step %d: total %.0f, sensors %.3f\n", step, total, mean);
  }
}
