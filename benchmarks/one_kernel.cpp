// Calls one of the twins, for unmodified_study.py. It is built both with its scope and without
// akin. With no arguments it lists the kinds; otherwise it takes a kind, and the seconds to run
// for.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <akin/scope.hpp>

#include "twins/kinds.hpp"

int main(int count, char** words) {
  using Clock = std::chrono::steady_clock;
  for (const twins::Kind& kind : twins::all_kinds()) {
    if (count < 3) std::puts(kind.name);
    if (count < 3 || std::string_view{kind.name} != words[1]) continue;
    const twins::Body body = kind.first();
    const Clock::time_point start = Clock::now();
    const auto seconds = [&] {
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    double calls = 0;
    for (const double end = std::strtod(words[2], nullptr); seconds() < end; ++calls) {
      AKIN_SCOPE("kernel");
      body();
    }
    std::printf("seconds per call: %g\n", seconds() / calls);
  }
}
