// The kernels of a small solver for the heat in a square plate.
#pragma once

#include <cstddef>
#include <vector>

constexpr std::size_t side = 2000;
using Plate = std::vector<double>;  // side * side temperatures, row by row

/// Sets `flow` to the heat that flows into each cell from its four neighbours.
void laplacian(const Plate& heat, Plate& flow);

/// Advances `heat` by one time step.
void update(Plate& heat, const Plate& flow);

double total_heat(const Plate& heat);

/// Returns the mean temperature at the cells that have sensors.
double read_sensors(const Plate& heat, const std::vector<std::size_t>& cells);
