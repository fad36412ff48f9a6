// Runs each of the suite's calls once, for callgrind to count. See ../instruction_study.py.
#include <valgrind/callgrind.h>

#include <cstdio>
#include <exception>
#include <string>

#include "variants.hpp"

int main(int argc, char** argv) try {
  const suite::Variant variant = suite::start_variant("serial");
  for (const suite::Program program : variant.programs) {
    suite::Bench bench{variant, std::stoul(argc > 1 ? argv[1] : "4000000")};
    program(bench);
    CALLGRIND_START_INSTRUMENTATION;
    for (const suite::Call& call : bench.calls()) {
      CALLGRIND_ZERO_STATS;
      call.body();
      CALLGRIND_DUMP_STATS_AT(call.kernel.c_str());
    }
    CALLGRIND_STOP_INSTRUMENTATION;
  }
} catch (const std::exception& error) {
  std::fprintf(stderr, "suite_count: %s\n", error.what());
  return 2;
}
