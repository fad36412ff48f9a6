// Kernels that mostly compute with floating-point numbers.
#include <algorithm>
#include <array>
#include <cmath>

#include "kinds.hpp"

namespace twins {
namespace {

using std::size_t;

Body matrix_product_flat() {
  constexpr size_t n = 120;
  return [a = random_doubles(n * n), b = random_doubles(n * n), c = Doubles(n * n)]() mutable {
    for (size_t i = 0; i < n; ++i) {
      for (size_t j = 0; j < n; ++j) {
        double sum = 0;
        for (size_t k = 0; k < n; ++k) sum += a[i * n + k] * b[k * n + j];
        c[i * n + j] = sum;
      }
    }
  };
}

struct Matrix {
  size_t order;
  Doubles cells = random_doubles(order * order);
  double& operator()(size_t row, size_t column) { return cells[column * order + row]; }
};

Body matrix_product_by_class() {
  return [left = Matrix{190}, right = Matrix{190}, product = Matrix{190}]() mutable {
    for (size_t column = 0; column < product.order; ++column) {
      for (size_t row = 0; row < product.order; ++row) {
        product(row, column) = 0;
        for (size_t k = 0; k < left.order; ++k) {
          product(row, column) += left(row, k) * right(k, column);
        }
      }
    }
  };
}

Body tensor_product_flat() {
  constexpr size_t moments = 16;
  constexpr size_t directions = 24;
  constexpr size_t zones = 3000;
  return [ell = random_doubles(moments * directions), psi = random_doubles(directions * zones),
          phi = Doubles(moments * zones)]() mutable {
    for (size_t m = 0; m < moments; ++m) {
      for (size_t d = 0; d < directions; ++d) {
        for (size_t z = 0; z < zones; ++z) {
          phi[m * zones + z] += ell[m * directions + d] * psi[d * zones + z];
        }
      }
    }
  };
}

Body tensor_product_by_slices() {
  using Slices = std::vector<Doubles>;
  return [weights = random_doubles(600), in = Slices(30, random_doubles(5000)),
          out = Slices(20, Doubles(5000))]() mutable {
    auto next_weight = weights.cbegin();
    for (Doubles& sum : out) {
      for (const Doubles& slice : in) {
        std::transform(slice.begin(), slice.end(), sum.begin(), sum.begin(),
                       [weight = *next_weight++](double x, double y) { return y + weight * x; });
      }
    }
  };
}

Body divide_by_index() {
  constexpr size_t n = 20'000;
  return [a = random_doubles(n), b = random_doubles(n + 1), q = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) q[i] = a[i] / b[i];
  };
}

Body divide_fields() {
  struct Cell {
    double mass = 3, volume = 7, density = 0;
  };
  return [cells = std::vector<Cell>(35'000)]() mutable {
    for (Cell& cell : cells) cell.density = cell.mass / cell.volume;
  };
}

Body roots_by_index() {
  constexpr size_t n = 30'000;
  return [x = random_doubles(n), y = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) y[i] = std::sqrt(x[i]);
  };
}

Body roots_by_transform() {
  return [energy = random_doubles(70'000), speed = Doubles(70'000)]() mutable {
    std::transform(energy.begin(), energy.end(), speed.begin(),
                   [](double e) { return std::sqrt(2 * e); });
  };
}

Body libm_by_index() {
  constexpr size_t n = 20'000;
  return [x = random_doubles(n), y = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) y[i] = std::exp(-x[i]) * std::sin(x[i]);
  };
}

Body libm_in_a_sum() {
  return [times = random_doubles(70'000)] {
    double signal = 0;
    for (const double t : times) signal += std::cos(1.2 * t) * std::exp(0.3 * t);
    keep(signal);
  };
}

Body polynomial_written_out() {
  constexpr size_t n = 10'000;
  return [x = random_doubles(n), y = Doubles(n)]() mutable {
    for (size_t i = 0; i < n; ++i) {
      const double t = x[i];
      y[i] = 1 + t * (2 + t * (3 + t * (4 + t * (5 + t * (6 + t * (7 + t * (8 + t * 9)))))));
    }
  };
}

Body polynomial_from_table() {
  return [points = random_doubles(30'000), values = Doubles(30'000)]() mutable {
    static constexpr std::array coefficients{.1, .7, .2, .9, .4, .3, .8, .5, .6, .2, .3, .4};
    std::transform(points.begin(), points.end(), values.begin(), [](double point) {
      double value = 0.5;
      for (const double coefficient : coefficients) value = value * point + coefficient;
      return value;
    });
  };
}

Body n_body_of_arrays() {
  constexpr size_t n = 500;
  return [x = random_doubles(n), y = random_doubles(n + 1), z = random_doubles(n + 2),
          force = Doubles(3 * n)]() mutable {
    for (size_t i = 0; i < n; ++i) {
      std::array<double, 3> sum{};
      for (size_t j = 0; j < n; ++j) {
        const double dx = x[j] - x[i];
        const double dy = y[j] - y[i];
        const double dz = z[j] - z[i];
        const double inverse = 1 / std::sqrt(dx * dx + dy * dy + dz * dz + 0.01);
        const double cubed = inverse * inverse * inverse;
        sum = {sum[0] + dx * cubed, sum[1] + dy * cubed, sum[2] + dz * cubed};
      }
      std::copy(sum.begin(), sum.end(), &force[3 * i]);
    }
  };
}

struct Vector {
  double x, y, z;
  Vector operator-(const Vector& o) const { return {x - o.x, y - o.y, z - o.z}; }
  Vector operator*(double factor) const { return {x * factor, y * factor, z * factor}; }
  [[nodiscard]] double square() const { return x * x + y * y + z * z; }
};

Body n_body_of_structs() {
  struct Star {
    Vector place, pull;
    double mass;
  };
  std::vector<Star> stars;
  for (const double r : random_doubles(900)) stars.push_back({{r, r * r, 1 / r}, {}, r});
  return [stars]() mutable {
    for (Star& star : stars) {
      Vector pull{};
      for (const Star& other : stars) {
        const Vector away = star.place - other.place;
        const double square = away.square() + 1e-3;
        pull = pull - away * (other.mass / (square * std::sqrt(square)));
      }
      star.pull = pull;
    }
  };
}

Body escape_by_loops() {
  return [] {
    int total = 0;
    for (int pixel = 0; pixel < 10'000; ++pixel) {
      const double re = -2 + 0.025 * (pixel % 100);
      const double im = -1 + 0.0002 * pixel;
      double x = 0;
      double y = 0;
      for (int turn = 0; turn < 200 && x * x + y * y < 4; ++turn, ++total) {
        const double next = x * x - y * y + re;
        y = 2 * x * y + im;
        x = next;
      }
    }
    keep(total);
  };
}

int escape_time(float re, float im) {
  std::array<float, 2> z{re, im};
  int time = 0;
  while (++time < 400) {
    if (z[0] * z[0] + z[1] * z[1] > 4) break;
    z = {z[0] * z[0] - z[1] * z[1] + re, 2 * z[0] * z[1] + im};
  }
  return time;
}

Body escape_by_function() {
  return [image = std::vector<int>()]() mutable {
    image.clear();
    for (int row = -60; row < 60; ++row) {
      for (int column = -120; column < 30; ++column) {
        image.push_back(escape_time(static_cast<float>(column) / 60, static_cast<float>(row) / 60));
      }
    }
  };
}

}  // namespace

std::vector<Kind> arithmetic_kinds() {
  return {{"matrix product", matrix_product_flat, matrix_product_by_class},
          {"tensor product", tensor_product_flat, tensor_product_by_slices},
          {"divide", divide_by_index, divide_fields},
          {"roots", roots_by_index, roots_by_transform},
          {"libm", libm_by_index, libm_in_a_sum},
          {"polynomial", polynomial_written_out, polynomial_from_table},
          {"n-body", n_body_of_arrays, n_body_of_structs},
          {"escape time", escape_by_loops, escape_by_function}};
}

}  // namespace twins
