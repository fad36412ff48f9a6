#include "solver.hpp"

#include <algorithm>
#include <cmath>

#include <akin/scope.hpp>

namespace {

using std::size_t;

constexpr size_t side = 12;
constexpr size_t zones = side * side * side;
constexpr size_t groups = 16;
constexpr size_t unknowns = zones * groups;  // of one direction or moment
constexpr size_t materials = 2;
constexpr double zone_width = 0.25;

/// The real spherical harmonics up to order 2, each with a mean square of 1.
std::array<double, 9> harmonics(double x, double y, double z) {
  const double one = std::sqrt(3.0);
  const double two = std::sqrt(15.0);
  const double zonal = std::sqrt(1.25) * (3 * z * z - 1);
  const double sectoral = two / 2 * (x * x - y * y);
  return {1, one * x, one * y, one * z, two * x * y, two * y * z, two * x * z, zonal, sectoral};
}

bool goes_back(size_t octant, size_t axis) { return (octant >> axis & 1U) != 0; }

}  // namespace

Solver::Solver(size_t moments)
    : moments_{moments},
      psi_(unknowns * directions_),
      rhs_(psi_.size()),
      phi_(unknowns * moments_),
      phi_out_(phi_.size()) {
  std::array<double, 3> cosines{2.0 / 7, 3.0 / 7, 6.0 / 7};
  do cosines_.push_back(cosines);
  while (std::next_permutation(cosines.begin(), cosines.end()));
  for (size_t m = 0; m < moments_; ++m) {
    for (size_t d = 0; d < directions_; ++d) {
      const auto along = [&](size_t axis) {
        return (goes_back(d / octant_directions, axis) ? -1 : 1) *
               cosines_[d % octant_directions][axis];
      };
      ell_plus_.push_back(harmonics(along(0), along(1), along(2)).at(m));
      ell_.push_back(ell_plus_.back() / static_cast<double>(directions_));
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
  double sum = 0;
  for (size_t i = 0; i < unknowns; ++i) sum += phi_[i * moments_];
  return sum / unknowns;
}

void Solver::ltimes() {
  AKIN_SCOPE("ltimes");
  std::fill(phi_.begin(), phi_.end(), 0);
  for (size_t i = 0; i < unknowns; ++i) {
    for (size_t m = 0; m < moments_; ++m) {
      for (size_t d = 0; d < directions_; ++d) {
        phi_[i * moments_ + m] += ell_[m * directions_ + d] * psi_[i * directions_ + d];
      }
    }
  }
}

void Solver::ltimes_by_direction() {
  AKIN_SCOPE("ltimes by direction");
  std::fill(phi_.begin(), phi_.end(), 0);
  for (size_t d = 0; d < directions_; ++d) {
    for (size_t m = 0; m < moments_; ++m) {
      for (size_t i = 0; i < unknowns; ++i) {
        phi_[i * moments_ + m] += ell_[m * directions_ + d] * psi_[i * directions_ + d];
      }
    }
  }
}

void Solver::scattering() {
  AKIN_SCOPE("scattering");
  std::fill(phi_out_.begin(), phi_out_.end(), 0);
  for (size_t i = 0; i < unknowns; ++i) {
    const size_t zone = i / groups;
    double* to = &phi_out_[i * moments_];
    to[0] = 1;  // the source
    for (size_t g = 0; g < groups; ++g) {
      const double sigma = sigma_scatter_[(i % groups * groups + g) * materials + material_[zone]];
      const double* from = &phi_[(zone * groups + g) * moments_];
      for (size_t m = 0; m < moments_; ++m) to[m] += sigma * from[m];
    }
  }
}

void Solver::lplustimes() {
  AKIN_SCOPE("lplustimes");
  std::fill(rhs_.begin(), rhs_.end(), 0);
  for (size_t i = 0; i < unknowns; ++i) {
    for (size_t m = 0; m < moments_; ++m) {
      const double moment = phi_out_[i * moments_ + m];
      for (size_t d = 0; d < directions_; ++d)
        rhs_[i * directions_ + d] += ell_plus_[m * directions_ + d] * moment;
    }
  }
}

void Solver::sweep() {
  AKIN_SCOPE("sweep");
  for (size_t octant = 0; octant < 8; ++octant) {
    for (size_t g = 0; g < groups; ++g) sweep_octant(octant, g);
  }
}

/// Diamond differences, from the corner where the octant enters. Nothing comes in from outside.
void Solver::sweep_octant(size_t octant, size_t group) {
  using Face = std::array<double, octant_directions>;
  const auto along = [&](size_t axis, size_t i) {
    return goes_back(octant, axis) ? side - 1 - i : i;
  };
  const auto solve_zone = [&](size_t zone, Face& x, Face& y, Face& z) {
    const size_t first = (zone * groups + group) * directions_ + octant * octant_directions;
    const double* rhs = &rhs_[first];
    double* psi = &psi_[first];
    for (size_t d = 0; d < octant_directions; ++d) {
      const auto [cx, cy, cz] = cosines_[d];
      const double inflow = 2 / zone_width * (cx * x[d] + cy * y[d] + cz * z[d]);
      psi[d] = (rhs[d] + inflow) / (sigma_total_[zone] + 2 / zone_width * (cx + cy + cz));
      for (Face* face : {&x, &y, &z}) (*face)[d] = 2 * psi[d] - (*face)[d];
    }
  };
  std::array<Face, side * side> from_z{};
  for (size_t k = 0; k < side; ++k) {
    std::array<Face, side> from_y{};
    for (size_t j = 0; j < side; ++j) {
      Face from_x{};
      for (size_t i = 0; i < side; ++i) {
        const size_t zone = (along(2, k) * side + along(1, j)) * side + along(0, i);
        solve_zone(zone, from_x, from_y[i], from_z[j * side + i]);
      }
    }
  }
}
