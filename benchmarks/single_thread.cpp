// Does akin slow a host with one thread, whose C and C++ libraries then take no locks? A process
// can't go back to those paths, so each setting has a child. They take short turns, since a shared
// machine's speed changes within seconds.
#include <fmt/format.h>

#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <exception>
#include <memory>
#include <thread>
#include <vector>

#include <akin/detail/system/stopwatch.hpp>
#include <akin/similarity.hpp>

namespace {

void allocate() {
  std::array<void*, 100> blocks{};  // too many for glibc's cache of each thread
  for (int i = 0; i < 2000; ++i) {
    for (void*& block : blocks) block = std::malloc(64);
    asm volatile("" : : "r"(blocks.data()) : "memory");
    for (void* block : blocks) std::free(block);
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

/// Elapsed times by setting, with akin's start and the waits of its holds.
using Seconds = std::array<double, 3>;

/// All its threads are stopped between its turns.
[[noreturn]] void take_turns(void (*kernel)(), Setting setting, double& seconds) {
  constexpr int calls_per_turn = 10;
  akin::select_backends(setting == on ? "auto" : "off");
  if (setting == with_thread) std::thread{[] {}}.join();
  for (;;) {
    std::raise(SIGSTOP);
    const akin::detail::Stopwatch stopwatch;
    for (int call = 0; call < calls_per_turn; ++call) {
      AKIN_SCOPE("kernel");
      kernel();
    }
    seconds += stopwatch.seconds();
  }
}

Seconds run_once(void (*kernel)()) {
  constexpr double seconds_of_run = 1.5;
  static Seconds& seconds = *static_cast<Seconds*>(
      mmap(nullptr, sizeof(Seconds), PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0));
  seconds = {};
  std::array<pid_t, 3> children{};
  for (const Setting setting : {off, on, with_thread}) {
    children[setting] = fork();
    if (children[setting] == 0) take_turns(kernel, setting, seconds[setting]);
    if (children[setting] < 0) throw akin::Error{"fork failed"};
    waitpid(children[setting], nullptr, WUNTRACED);
  }
  while (seconds[off] < seconds_of_run) {
    for (const pid_t child : children) {
      kill(child, SIGCONT);
      waitpid(child, nullptr, WUNTRACED);
    }
  }
  for (const pid_t child : children) {
    kill(child, SIGKILL);
    waitpid(child, nullptr, 0);
  }
  return seconds;
}

double median(std::vector<double> values) {
  std::sort(values.begin(), values.end());
  return values[values.size() / 2];
}

void report(const char* name, void (*kernel)()) {
  constexpr int runs = 7;
  std::vector<double> with_akin;
  std::vector<double> with_locks;
  for (int run = 0; run < runs; ++run) {
    const Seconds seconds = run_once(kernel);
    with_akin.push_back(seconds[on] / seconds[off]);
    with_locks.push_back(seconds[with_thread] / seconds[off]);
  }
  fmt::print("{:<10}  {:9.3f}  {:20.2f}\n", name, median(with_akin), median(with_locks));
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
