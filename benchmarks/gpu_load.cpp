// Runs the CUDA example's kernels for the GPU checks, and prints three times in seconds: the rounds
// that hold the counted launches, a later round, and one launch of a kernel that does next to
// nothing.
#include <cstdio>
#include <exception>

#include <akin/detail/system/stopwatch.hpp>

#include "kernels.hpp"

namespace {

double seconds_of(int calls, void (*launch)(const Arrays&), const Arrays& arrays) {
  const akin::detail::Stopwatch stopwatch;
  for (int call = 0; call < calls; ++call) launch(arrays);
  wait_for_gpu();
  return stopwatch.seconds();
}

}  // namespace

/// Any argument asks for the third time, whose launches would otherwise count as the triad's.
int main(int argc, char** /*argv*/) try {
  const Arrays large;
  const double first_rounds = seconds_of(10, launch_all, large);
  const double round = seconds_of(80, launch_all, large) / 80;
  double launch = 0;
  if (argc > 1) {
    const Arrays small{8};
    seconds_of(1000, launch_triad, small);
    launch = seconds_of(8000, launch_triad, small) / 8000;
  }
  std::printf("%g %g %g\n", first_rounds, round, launch);
} catch (const std::exception& error) {
  std::fprintf(stderr, "gpu_load: %s\n", error.what());
  return 1;
}
