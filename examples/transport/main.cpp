// What limits the kernels of a transport proxy, and which of the reference suite's stand for them?
// Usage: transport [SUITE_PROFILE]
#include <fmt/format.h>

#include <chrono>
#include <exception>

#include <akin/akin.hpp>

#include "solver.hpp"

namespace {

template <class Step>
void repeat(Step step, int seconds) {
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{seconds};
  while (std::chrono::steady_clock::now() < end) step();
}

void print_kernels(const akin::Profile& proxy, const akin::Profile& reference) {
  constexpr const char* row = "{:<21}{:<18}{:<29}{}\n";
  fmt::print(row, "kernel", "limit", "nearest", "similarity");
  for (const akin::Match& match : akin::match(proxy, reference).kernels) {
    const akin::Limit limit = akin::limit(proxy[match.name]);
    const akin::Neighbour& nearest = match.nearest.front();
    fmt::print(row, match.name, limit.name, nearest.name,
               fmt::format("{:.2f}", nearest.similarity));
    fmt::print("  {}\n", limit.evidence);
  }
}

}  // namespace

int main(int argc, char** argv) try {
  const akin::Profile suite = argc > 1 ? akin::load(argv[1]) : akin::Profile{};

  Solver solver{9};
  repeat([&] { solver.iterate(); }, 4);
  repeat([&] { solver.ltimes_by_direction(); }, 1);
  fmt::print("mean scalar flux {:.6f}\n\n", solver.mean_flux());
  const akin::Profile proxy = akin::snapshot();

  print_kernels(proxy, argc > 1 ? suite : proxy);
} catch (const std::exception& error) {
  std::fprintf(stderr, "transport: %s\n", error.what());
  return 1;
}
