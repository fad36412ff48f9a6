// A small discrete-ordinates transport solver: a cube of two materials around a uniform source.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

class Solver {
 public:
  /// Scatters with this many spherical harmonics, from 1 to 9.
  explicit Solver(std::size_t moments);

  /// One source iteration.
  void iterate();
  /// What the iteration's first kernel computes, with its loops the other way round.
  void ltimes_by_direction();
  [[nodiscard]] double mean_flux() const;

 private:
  using Field = std::vector<double>;  // by zone, then group, then direction or moment
  static constexpr std::size_t octant_directions = 6;

  void ltimes();
  void scattering();
  void lplustimes();
  void sweep();
  void sweep_octant(std::size_t octant, std::size_t group);

  std::size_t moments_;
  std::size_t directions_ = 8 * octant_directions;
  std::vector<std::array<double, 3>> cosines_;  // of the first octant
  std::vector<double> ell_, ell_plus_;          // from directions to moments, and back
  std::vector<std::size_t> material_;
  std::vector<double> sigma_total_, sigma_scatter_;
  Field psi_, rhs_, phi_, phi_out_;
};
