// A small discrete-ordinates transport solver: a cube of two materials around a uniform source.
#pragma once

#include <array>
#include <cstddef>
#include <vector>

class Solver {
 public:
  Solver();

  /// One source iteration.
  void iterate();
  [[nodiscard]] double mean_flux() const;

 private:
  using Field = std::vector<double>;  // by direction or moment, then group, then zone

  void ltimes();
  void scattering();
  void lplustimes();
  void sweep();
  void sweep_group(std::size_t direction, std::size_t group);

  std::vector<std::array<double, 3>> cosines_;
  std::vector<double> ell_, ell_plus_;  // from directions to moments, and back
  std::vector<std::size_t> material_;
  std::vector<double> sigma_total_, sigma_scatter_;
  Field psi_, phi_, phi_out_, rhs_;
};
