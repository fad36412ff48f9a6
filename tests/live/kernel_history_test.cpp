// What counting concludes from the times of a kernel's calls.
#include <akin/backends/sampler/rate/kernel_history.hpp>

#include "support/catch.hpp"

TEST_CASE("Calls differ in size only if the long ones took CPU time", "[walk]") {
  constexpr double shortest = 1e-4;
  akin::detail::sampler::RewriteFindings findings;
  akin::detail::sampler::KernelHistory history{findings};
  history.cpu_seconds_per_call = 1.1 * shortest;
  history.note_times(30, shortest);
  CHECK_FALSE(history.calls_differ);

  history.cpu_seconds_per_call = 10 * shortest;
  history.note_times(30, shortest);
  CHECK(history.calls_differ);

  // The first few samples may have stood for too much time.
  history.cpu_seconds_per_call = 1.1 * shortest;
  for (int group = 0; group < 3; ++group) history.note_times(30, shortest);
  CHECK_FALSE(history.calls_differ);
}
