// Ten kernels, each with a regression that its name as the argument turns on. diff_study.py runs
// it.
#include <algorithm>
#include <array>
#include <atomic>
#include <cmath>
#include <cstddef>
#include <cstdio>
#include <functional>
#include <numeric>
#include <random>
#include <string_view>
#include <vector>

#include <akin/detail/system/stopwatch.hpp>
#include <akin/scope.hpp>

namespace {

constexpr std::size_t side = 256;
constexpr std::size_t size = side * side;

struct Particle {
  double x, y, z, u, v, w, mass, charge;
};

struct Data {
  Data() {
    std::mt19937 random{1};
    std::generate(a.begin(), a.end(), [&] {
      return std::uniform_real_distribution{0.5, 1.5}(random);
    });
    std::iota(order.begin(), order.end(), 0);
    std::shuffle(order.begin(), order.end(), random);
  }

  std::vector<double> a = std::vector(size, 1.0);
  std::vector<double> b = std::vector(size, 2.0);
  std::vector<double> out = std::vector(size, 0.0);
  std::vector<std::size_t> order = std::vector<std::size_t>(size);
  std::vector<Particle> particles = std::vector<Particle>(size);
  std::vector<int> bins = std::vector<int>(side);
  std::vector<std::atomic<int>> shared_bins = std::vector<std::atomic<int>>(side);
  std::function<double(double)> limiter = [](double x) { return x * (2 - x); };
  double scale = 3;
};

template <bool worse>
void swapped_loops(Data& d) {
  for (std::size_t outer = 1; outer + 1 < side; ++outer) {
    for (std::size_t inner = 1; inner + 1 < side; ++inner) {
      const std::size_t i = worse ? inner * side + outer : outer * side + inner;
      d.out[i] = 0.25 * (d.a[i - 1] + d.a[i + 1] + d.a[i - side] + d.a[i + side]);
    }
  }
}

template <bool worse>
void lost_vectorisation(Data& d) {
  for (std::size_t i = 0; i < size; ++i) {
    d.out[i] = d.a[i] + 0.5 * d.b[i];
    if (worse) asm volatile("");  // which the vectoriser can't pass
  }
}

template <bool worse>
void divide_added(Data& d) {
  const double scale = d.scale;
  const double inverse = 1 / scale;
  for (std::size_t i = 0; i < size; ++i)
    d.out[i] = worse ? (d.a[i] - d.b[i]) / scale : (d.a[i] - d.b[i]) * inverse;
}

template <bool worse>
void indirection_added(Data& d) {
  for (std::size_t i = 0; i < size; ++i) d.out[i] = d.a[worse ? d.order[i] : i] * d.b[i];
}

template <bool worse>
void array_of_structs(Data& d) {
  for (std::size_t i = 0; i < size; ++i) {
    if (worse) d.particles[i].x += 1e-3 * d.particles[i].u;
    if (!worse) d.out[i] += 1e-3 * d.a[i];
  }
}

template <class Scratch>
double flux(const double* cell, Scratch scratch) {
  for (std::size_t j = 0; j < 8; ++j) scratch[j] = cell[j] * cell[j];
  asm volatile("" : : "r"(scratch.data()) : "memory");
  return std::accumulate(scratch.begin(), scratch.end(), 0.0);
}

template <bool worse>
void allocation_in_loop(Data& d) {
  for (std::size_t i = 0; i < size; i += 8) {
    d.out[i] =
        worse ? flux(&d.a[i], std::vector<double>(8)) : flux(&d.a[i], std::array<double, 8>{});
  }
}

template <bool worse>
void branch_added(Data& d) {
  for (std::size_t i = 0; i < size; ++i) {
    if (!worse || d.a[i] > 1) d.out[i] = d.a[i] * d.a[i] + d.b[i];
  }
}

template <bool worse>
void atomic_added(Data& d) {
  for (std::size_t i = 0; i < size; ++i) {
    if (worse) ++d.shared_bins[d.order[i] % side];
    if (!worse) ++d.bins[d.order[i] % side];
  }
}

template <bool worse>
void lost_inlining(Data& d) {
  for (std::size_t i = 0; i < size; ++i)
    d.out[i] = worse ? d.limiter(d.a[i]) : d.a[i] * (2 - d.a[i]);
}

template <bool worse>
void pow_for_a_cube(Data& d) {
  for (std::size_t i = 0; i < size; ++i)
    d.out[i] = worse ? std::pow(d.a[i], d.scale) : d.a[i] * d.a[i] * d.a[i];
}

struct Planted {
  const char* name;
  void (*before)(Data&);
  void (*after)(Data&);
};

constexpr std::array kernels{
    Planted{"swapped_loops", swapped_loops<false>, swapped_loops<true>},
    Planted{"lost_vectorisation", lost_vectorisation<false>, lost_vectorisation<true>},
    Planted{"divide_added", divide_added<false>, divide_added<true>},
    Planted{"indirection_added", indirection_added<false>, indirection_added<true>},
    Planted{"array_of_structs", array_of_structs<false>, array_of_structs<true>},
    Planted{"allocation_in_loop", allocation_in_loop<false>, allocation_in_loop<true>},
    Planted{"branch_added", branch_added<false>, branch_added<true>},
    Planted{"atomic_added", atomic_added<false>, atomic_added<true>},
    Planted{"lost_inlining", lost_inlining<false>, lost_inlining<true>},
    Planted{"pow_for_a_cube", pow_for_a_cube<false>, pow_for_a_cube<true>},
};

}  // namespace

int main(int argc, char** argv) try {
  constexpr double seconds_each = 0.15;
  const std::string_view regressed = argc > 1 ? argv[1] : "";
  Data data;
  for (const Planted& kernel : kernels) {
    for (const akin::detail::Stopwatch stopwatch; stopwatch.seconds() < seconds_each;) {
      const akin::Scope scope{kernel.name};
      (regressed == kernel.name ? kernel.after : kernel.before)(data);
    }
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "%s\n", error.what());
  return 1;
}
