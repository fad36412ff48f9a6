// Calls one of the twins, for unmodified_study.py. It is built both with its scope and without
// akin. With no arguments it lists the kinds; otherwise it takes a kind, the seconds to run for,
// and "counted" or "timed", which says what ends the calls.
#include <chrono>
#include <cstdio>
#include <cstdlib>
#include <string_view>

#include <akin/scope.hpp>

#include "twins/kinds.hpp"

namespace {

void call(const twins::Body& body) {
  AKIN_SCOPE("kernel");
  body();
}

[[gnu::noinline]] void repeat(const twins::Body& body, long calls) {
  for (long i = 0; i < calls; ++i) call(body);
}

}  // namespace

int main(int count, char** words) {
  using Clock = std::chrono::steady_clock;
  for (const twins::Kind& kind : twins::all_kinds()) {
    if (count < 4) std::puts(kind.name);
    if (count < 4 || std::string_view{kind.name} != words[1]) continue;
    const twins::Body body = kind.first();
    const Clock::time_point start = Clock::now();
    const auto seconds = [&] {
      return std::chrono::duration<double>(Clock::now() - start).count();
    };
    const double all_seconds = std::strtod(words[2], nullptr);
    // A counted run takes its number of calls from a short trial.
    const bool is_counted = std::string_view{words[3]} == "counted";
    double calls = 0;
    for (; seconds() < (is_counted ? 0.02 : all_seconds); ++calls) call(body);
    if (is_counted) repeat(body, static_cast<long>(calls * all_seconds / seconds()));
  }
}
