// A Kokkos program that knows nothing of akin. Its argument is its exit code.
#include <Kokkos_Core.hpp>
#include <chrono>
#include <cstdio>
#include <string>

namespace app {

struct Tag {};

struct Scale {
  KOKKOS_FUNCTION void operator()(int i) const { values(i) *= 2; }
  KOKKOS_FUNCTION void operator()(Tag /*tag*/, int i) const { values(i) /= 2; }

  Kokkos::View<double*> values;
};

void compute() {
  constexpr int n = 100'000;
  const Kokkos::View<double*> a{"a", n};
  const Kokkos::View<double*> b{"b", n};
  Kokkos::deep_copy(a, 1);

  Kokkos::Profiling::pushRegion("solve");
  double sum = 0;
  for (int step = 0; step < 3; ++step) {
    Kokkos::parallel_reduce(
        "2mm", n, KOKKOS_LAMBDA(int i, double& part) { part += a(i); }, sum);
  }
  Kokkos::parallel_scan(
      "f", n, KOKKOS_LAMBDA(int i, double& before, bool is_final) {
        if (is_final) b(i) = before;
        before += a(i);
      });
  Kokkos::parallel_for("3DFT", 1, KOKKOS_LAMBDA(int){});
  Kokkos::Profiling::popRegion();

  Kokkos::parallel_for(n, Scale{b});
  Kokkos::parallel_for(Kokkos::RangePolicy<Tag>{0, n}, Scale{b});
  std::printf("sum %.0f\n", sum);

  const auto end = std::chrono::steady_clock::now() + std::chrono::milliseconds{400};
  while (std::chrono::steady_clock::now() < end) {
    Kokkos::parallel_for(
        "divide", n, KOKKOS_LAMBDA(int i) { b(i) = 1 / (b(i) + a(i)); });
  }
}

}  // namespace app

int main(int argc, char** argv) {
  const Kokkos::ScopeGuard kokkos{argc, argv};
  app::compute();
  Kokkos::Profiling::pushRegion("left open");
  return argc > 1 ? std::stoi(argv[1]) : 0;
}
