// What one scope costs in time and memory.
#include <fmt/format.h>

#include <sys/resource.h>

#include <algorithm>
#include <chrono>
#include <cstddef>
#include <exception>
#include <vector>

#include <akin/similarity.hpp>

namespace {

constexpr std::size_t calls_per_round = 1'000'000;

// The barriers stand for a kernel: nothing that a scope loads can stay in a register across them.
void empty_scope() {
  AKIN_SCOPE("an empty kernel");
  asm volatile("" : : : "memory");
}

/// Of the time-stamp counter, where there is one.
void two_clock_reads() {
  for (int reading = 0; reading < 2; ++reading) {
#ifdef __x86_64__
    const auto time = __builtin_ia32_rdtsc();
#else
    const auto time = std::chrono::steady_clock::now().time_since_epoch().count();
#endif
    asm volatile("" : : "r"(time) : "memory");
  }
}

template <void (*call)()>
double nanoseconds_per_call() {
  const auto start = std::chrono::steady_clock::now();
  for (std::size_t i = 0; i < calls_per_round; ++i) call();
  const std::chrono::duration<double, std::nano> taken = std::chrono::steady_clock::now() - start;
  return taken.count() / calls_per_round;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

long peak_kilobytes() {
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  return usage.ru_maxrss;
}

}  // namespace

int main() try {
  constexpr std::size_t rounds = 100;
  std::vector<double> off(rounds);
  std::vector<double> on(rounds);
  std::vector<double> clocks(rounds);

  akin::select_backends("off");
  for (double& round : off) round = nanoseconds_per_call<empty_scope>();

  akin::select_backends("auto");
  long early_kilobytes = 0;
  for (std::size_t i = 0; i < rounds; ++i) {
    on[i] = nanoseconds_per_call<empty_scope>();
    clocks[i] = nanoseconds_per_call<two_clock_reads>();
    if (i == 0) early_kilobytes = peak_kilobytes();
  }
  const long late_kilobytes = peak_kilobytes();

  fmt::print("two reads of the clock   {:6.1f} ns\n", median(clocks));
  fmt::print("a scope                  {:6.1f} ns, {:.2f} of that\n", median(on),
             median(on) / median(clocks));
  fmt::print("a scope that is off      {:6.1f} ns, {:.2f} of that\n", median(off),
             median(off) / median(clocks));
  fmt::print("peak memory              {} KB after {} calls, {} KB after {}\n", early_kilobytes,
             calls_per_round, late_kilobytes, rounds * calls_per_round);
} catch (const std::exception& error) {
  std::fprintf(stderr, "scope_cost: %s\n", error.what());
  return 2;
}
