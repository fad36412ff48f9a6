// Does each of six GPU kernels find its twin?
#include <exception>

#include <akin/similarity.hpp>

#include "kernels.hpp"

int main() try {
  const Arrays arrays;
  for (int round = 0; round < 20; ++round) launch_all(arrays);
  wait_for_gpu();

  const akin::Profile profile = akin::snapshot();
  for (const akin::Kernel& kernel : profile.kernels()) {
    fmt::print("{:<20}", kernel.name);
    for (const akin::Kernel& other : profile.kernels()) {
      fmt::print("{:6.2f}", akin::similarity(kernel, other));
    }
    fmt::print("\n");
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "cuda_twins: %s\n", error.what());
  return 1;
}
