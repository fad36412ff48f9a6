#include "solver.hpp"

#include <algorithm>
#include <cmath>
#include <numeric>

#include <akin/scope.hpp>

namespace {

using std::size_t;

constexpr size_t side = 12;
constexpr size_t zones = side * side * side;
constexpr size_t groups = 16;
constexpr size_t unknowns = groups * zones;  // of one direction or moment
constexpr size_t directions = 48;
constexpr size_t moments = 9;
constexpr size_t materials = 2;
constexpr double zone_width = 0.25;

/// Spreads the directions evenly over the sphere, along a spiral.
std::array<double, 3> spiral_point(size_t direction) {
  constexpr double golden_angle = 2.399963229728653;
  const auto index = static_cast<double>(direction);
  const double z = 1 - (2 * index + 1) / directions;
  const double radius = std::sqrt(1 - z * z);
  return {radius * std::cos(golden_angle * index), radius * std::sin(golden_angle * index), z};
}

/// The real spherical harmonics up to order 2, each with a mean square of 1.
std::array<double, moments> harmonics(const std::array<double, 3>& cosines) {
  const auto [x, y, z] = cosines;
  const double one = std::sqrt(3.0);
  const double two = std::sqrt(15.0);
  const double zonal = std::sqrt(1.25) * (3 * z * z - 1);
  const double sectoral = two / 2 * (x * x - y * y);
  return {1, one * x, one * y, one * z, two * x * y, two * y * z, two * x * z, zonal, sectoral};
}

}  // namespace

Solver::Solver()
    : ell_(moments * directions),
      ell_plus_(directions * moments),
      psi_(directions * unknowns),
      phi_(moments * unknowns),
      phi_out_(phi_.size()),
      rhs_(psi_.size()) {
  for (size_t d = 0; d < directions; ++d) {
    const auto values = harmonics(cosines_.emplace_back(spiral_point(d)));
    for (size_t m = 0; m < moments; ++m) {
      ell_[m * directions + d] = values[m] / directions;
      ell_plus_[d * moments + m] = values[m];
    }
  }
  for (size_t z = 0; z < zones; ++z) {
    material_.push_back(z * z % 7 < 2 ? 1 : 0);
    sigma_total_.push_back(material_.back() == 0 ? 1 : 2);
  }
  for (size_t pair = 0; pair < groups * groups; ++pair) {
    const double share = pair / groups == pair % groups ? 0.3 : 0.2 / groups;
    sigma_scatter_.insert(sigma_scatter_.end(), {share, 1.5 * share});
  }
}

void Solver::iterate() {
  ltimes();
  scattering();
  lplustimes();
  sweep();
}

double Solver::mean_flux() const {
  return std::accumulate(phi_.begin(), phi_.begin() + unknowns, 0.0) / unknowns;
}

void Solver::ltimes() {
  AKIN_SCOPE("ltimes");
  std::fill(phi_.begin(), phi_.end(), 0);
  for (size_t m = 0; m < moments; ++m) {
    for (size_t d = 0; d < directions; ++d) {
      const double weight = ell_[m * directions + d];
      for (size_t i = 0; i < unknowns; ++i) {
        phi_[m * unknowns + i] += weight * psi_[d * unknowns + i];
      }
    }
  }
}

void Solver::scattering() {
  AKIN_SCOPE("scattering");
  std::fill(phi_out_.begin(), phi_out_.end(), 0);
  std::fill_n(phi_out_.begin(), unknowns, 1);  // the source
  for (size_t m = 0; m < moments; ++m) {
    for (size_t pair = 0; pair < groups * groups; ++pair) {
      const double* sigma = &sigma_scatter_[pair * materials];
      const double* from = &phi_[m * unknowns + pair % groups * zones];
      double* to = &phi_out_[m * unknowns + pair / groups * zones];
      for (size_t z = 0; z < zones; ++z) to[z] += sigma[material_[z]] * from[z];
    }
  }
}

void Solver::lplustimes() {
  AKIN_SCOPE("lplustimes");
  std::fill(rhs_.begin(), rhs_.end(), 0);
  for (size_t d = 0; d < directions; ++d) {
    for (size_t m = 0; m < moments; ++m) {
      const double weight = ell_plus_[d * moments + m];
      for (size_t i = 0; i < unknowns; ++i) {
        rhs_[d * unknowns + i] += weight * phi_out_[m * unknowns + i];
      }
    }
  }
}

void Solver::sweep() {
  AKIN_SCOPE("sweep");
  for (size_t d = 0; d < directions; ++d) {
    for (size_t g = 0; g < groups; ++g) sweep_group(d, g);
  }
}

/// Diamond differences, from the corner where the direction enters. Nothing comes in from outside.
void Solver::sweep_group(size_t direction, size_t group) {
  const std::array<double, 3>& cosines = cosines_[direction];
  const auto along = [&](size_t axis, size_t i) { return cosines[axis] > 0 ? i : side - 1 - i; };
  const double cx = 2 * std::abs(cosines[0]) / zone_width;
  const double cy = 2 * std::abs(cosines[1]) / zone_width;
  const double cz = 2 * std::abs(cosines[2]) / zone_width;
  const size_t first = direction * unknowns + group * zones;
  std::array<double, side * side> from_z{};
  for (size_t k = 0; k < side; ++k) {
    std::array<double, side> from_y{};
    for (size_t j = 0; j < side; ++j) {
      double from_x = 0;
      for (size_t i = 0; i < side; ++i) {
        const size_t zone = (along(2, k) * side + along(1, j)) * side + along(0, i);
        const double inflow = cx * from_x + cy * from_y[i] + cz * from_z[j * side + i];
        const double flux = (rhs_[first + zone] + inflow) / (sigma_total_[zone] + cx + cy + cz);
        psi_[first + zone] = flux;
        from_x = 2 * flux - from_x;
        from_y[i] = 2 * flux - from_y[i];
        from_z[j * side + i] = 2 * flux - from_z[j * side + i];
      }
    }
  }
}
