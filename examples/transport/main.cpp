// Which of a transport proxy's kernels are alike, and which textbook kernels stand for them?
#include <chrono>
#include <exception>

#include <akin/akin.hpp>
#include <akin/report/text.hpp>

#include "references.hpp"
#include "solver.hpp"

int main() try {
  Solver solver;
  const auto end = std::chrono::steady_clock::now() + std::chrono::seconds{4};
  while (std::chrono::steady_clock::now() < end) solver.iterate();
  fmt::print("mean scalar flux {:.6f}\n\n", solver.mean_flux());

  akin::Run run = akin::snapshot().runs().front();
  for (const akin::Kernel& kernel : measure_references()) run.kernels.push_back(kernel);
  const akin::Profile profile{{run}};

  akin::MatchOptions options;
  options.top = 1;
  fmt::print("{}\n", akin::to_string(akin::match(profile, options)));
  fmt::print("{}", akin::to_string(akin::cluster(profile)));
} catch (const std::exception& error) {
  std::fprintf(stderr, "transport: %s\n", error.what());
  return 1;
}
