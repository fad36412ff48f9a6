// Does akin slow a host with one thread, whose C and C++ libraries then take no locks? Children
// with and without it take turns, as a process can't go back to those paths.
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <thread>
#include <vector>

#include <akin/collect/stopwatch.hpp>
#include <akin/similarity.hpp>

namespace {

void allocate() {
  for (int i = 0; i < 200'000; ++i) {
    void* block = std::malloc(1500);  // too large for glibc's cache of each thread
    asm volatile("" : : "r"(block) : "memory");
    std::free(block);
  }
}

void share() {
  static const auto original = std::make_shared<int>();
  for (int i = 0; i < 1'000'000; ++i) {
    const std::shared_ptr<int> copy = original;  // NOLINT(performance-unnecessary-copy-*)
    asm volatile("" : : "r"(&copy) : "memory");
  }
}

void print() {
  static std::FILE* const nowhere = std::fopen("/dev/null", "w");
  for (int i = 0; nowhere != nullptr && i < 1'000'000; ++i) std::putc('x', nowhere);
}

enum Setting : std::size_t { off, on, with_thread };

/// The elapsed time of all calls, with akin's start and the waits of its holds.
double seconds_in_child(void (*kernel)(), Setting setting, int calls) {
  static auto* const result = static_cast<double*>(
      mmap(nullptr, sizeof(double), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  if (fork() == 0) {
    akin::select_backends(setting == on ? "auto" : "off");
    if (setting == with_thread) std::thread{[] {}}.join();
    const akin::detail::Stopwatch stopwatch;
    for (int call = 0; call < calls; ++call) {
      AKIN_SCOPE("kernel");
      kernel();
    }
    *result = stopwatch.seconds();
    std::_Exit(0);
  }
  wait(nullptr);
  return *result;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void report(const char* name, void (*kernel)()) {
  constexpr int rounds = 11;
  constexpr double seconds_of_run = 1.5;
  const int calls = static_cast<int>(20 * seconds_of_run / seconds_in_child(kernel, off, 20));
  std::vector<double> ratios;
  for (int round = 0; round < rounds; ++round) {
    std::array<double, 2> seconds{};
    for (const Setting setting : round % 2 == 0 ? std::array{off, on} : std::array{on, off})
      seconds[setting] = seconds_in_child(kernel, setting, calls);
    ratios.push_back(seconds[on] / seconds[off]);
  }
  const double locked =
      seconds_in_child(kernel, with_thread, calls / 4) / seconds_in_child(kernel, off, calls / 4);
  fmt::print("{:<10}  {:9.3f}  {:20.2f}\n", name, median(ratios), locked);
  std::fflush(stdout);
}

}  // namespace

int main() try {
  fmt::print("bound by    with akin  with a second thread\n");
  std::fflush(stdout);
  report("malloc", allocate);
  report("shared_ptr", share);
  report("stdio", print);
} catch (const std::exception& error) {
  std::fprintf(stderr, "single_thread: %s\n", error.what());
  return 2;
}
