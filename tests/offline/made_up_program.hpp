// Kernels with hot spots and parts, and runs of unmodified programs, as the sampler gives them.
#pragma once

#include <cstddef>
#include <string>
#include <utility>
#include <vector>

#include "made_up.hpp"

namespace made_up {

/// A function or loop of unknown calls, with all its samples on one line of solver.cpp. Every
/// sampled feature is `share`, give or take `noise` in each of its seven batches.
inline akin::Kernel code_at(const std::string& name, double seconds, std::size_t line,
                            double share = 0.2, double samples = 700, double noise = 0.002) {
  std::vector<akin::Batch> batches;
  for (const double sign : {0, 1, -1, 1, -1, 1, -1}) {
    batches.push_back(sampled_kernel(name, share + sign * noise, samples / 7).batches.front());
    batches.back().calls = 0;
    batches.back().seconds = seconds / 7;
  }
  akin::Kernel kernel = kernel_of(name, std::move(batches));
  kernel.seconds = kernel.inclusive_seconds = seconds;
  kernel.hotspots = {{name.substr(0, name.find(" loop")), "/src/solver.cpp", line, 1}};
  return kernel;
}

/// A function "solve" whose two loops are on the lines 10 and 20.
inline akin::Kernel two_loops(double first_seconds, double second_seconds,
                              double second_share = 0.6) {
  const double seconds = first_seconds + second_seconds;
  akin::Kernel kernel = code_at("solve", seconds, 10);
  kernel.parts = {code_at("solve loop 1", first_seconds, 10),
                  code_at("solve loop 2", second_seconds, 20, second_share)};
  kernel.hotspots = {{"solve", "/src/solver.cpp", 10, first_seconds / seconds},
                     {"solve", "/src/solver.cpp", 20, second_seconds / seconds}};
  return kernel;
}

/// `kind` is "functions", "loops", or empty for scopes.
inline akin::Run whole_run(std::vector<akin::Kernel> kernels, double outside, double waiting = 0,
                           const std::string& kind = "functions") {
  double seconds = outside + waiting;
  for (const akin::Kernel& kernel : kernels) seconds += kernel.seconds;
  akin::Run run = run_of(std::move(kernels));
  run.outside_scopes = {outside, waiting, seconds, {{"read_mesh", "/src/io.cpp", 7, 0.5}}};
  run.origin.backends = {{"sampler", true, ""}};
  if (!kind.empty()) run.origin.metadata["kernels"] = kind;
  return run;
}

}  // namespace made_up
