// Which kernels of the reference suite stand for those of a transport proxy?
// Usage: transport [SUITE_PROFILE]
#include <chrono>
#include <exception>

#include <akin/akin.hpp>
#include <akin/analysis/explain.hpp>
#include <akin/report/text.hpp>

#include "solver.hpp"

namespace {

template <class Step>
void repeat(Step step, int seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{seconds};
  while (std::chrono::steady_clock::now() < end) step();
}

}  // namespace

int main(int argc, char** argv) try {
  const akin::Profile suite = argc > 1 ? akin::load(argv[1]) : akin::Profile{};

  Solver solver{9};
  repeat([&] { solver.iterate(); }, 4);
  repeat([&] { solver.ltimes_by_direction(); }, 1);
  fmt::print("mean scalar flux {:.6f}\n\n", solver.mean_flux());
  const akin::Profile proxy = akin::snapshot();

  fmt::print("{}\n", akin::to_string(akin::match(proxy, argc > 1 ? suite : proxy)));
  const akin::Kernel& reference = argc > 1 ? suite["Apps_LTIMES"] : proxy["ltimes"];
  fmt::print("{}\n", akin::to_string(akin::explain(proxy["ltimes by direction"], reference)));
  fmt::print("{}", akin::to_string(akin::cluster(proxy)));
} catch (const std::exception& error) {
  std::fprintf(stderr, "transport: %s\n", error.what());
  return 1;
}
