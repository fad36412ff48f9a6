// A program without scopes, whose arguments name the kernels to run one after another. The tests
// find a hot line by the comment at its end.
#include <dlfcn.h>
#include <sched.h>
#include <sys/prctl.h>
#include <sys/wait.h>
#include <unistd.h>

#include <array>
#include <cmath>
#include <csignal>
#include <cstdio>
#include <cstdlib>
#include <ctime>
#include <string>
#include <thread>
#include <vector>

#if defined(__clang__)
#define KERNEL [[gnu::noinline]]
#else
#define KERNEL [[gnu::noipa]]
#endif

namespace {

// Other threads may run the same kernels, so each has data of its own.
thread_local std::vector<double> data(4096, 1.5);
thread_local volatile double sink;
volatile long size = 4096;

/// Calls the kernel until the thread has had this much CPU time.
template <class Kernel>
void repeat(Kernel kernel, double seconds = 0.3) {
  const auto now = [] {
    timespec time{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
    return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
  };
  for (const double end = now() + seconds; now() < end;) {
    for (int i = 0; i < 20; ++i) sink = kernel(data.data(), size);
  }
}

KERNEL double accessor(const double* x, long i) { return 1 / (x[i] + 3) / x[i]; }

KERNEL double large_frame(double x) {
  std::array<volatile double, 400> local;
  local[0] = x;
  return 1 / local[0] / local[0];
}

[[gnu::always_inline]] inline double inlined_root(double x) {
  return std::sqrt(x * x + 2) / x / x + 1;  // hot: inlined
}

}  // namespace

KERNEL double divide(const double* x, long n) {
  double value = 1;
  for (long i = 0; i < n; ++i) value = x[i] / value + 1;  // hot: divide
  return value;
}

KERNEL double hash(const double* /*x*/, long n) {
  unsigned long value = 1;
  for (long i = 0; i < n; ++i) value = (value ^ (value >> 7U)) * 0x9e3779b97f4a7c15 + 1;
  return static_cast<double>(value);
}

KERNEL double two_loops(const double* x, long n) {
  double value = 1;
  for (long i = 0; i < n; ++i) value = x[i] / value + 1;  // hot: first loop
  auto bits = static_cast<unsigned long>(value);
  for (long i = 0; i < 3 * n; ++i) bits = (bits ^ (bits >> 7U)) * 0x9e3779b97f4a7c15 + 1;
  return static_cast<double>(bits);
}

KERNEL double search(const double* /*x*/, long n) {
  thread_local std::array<int, 4096> tags{};
  tags[static_cast<std::size_t>(n - 1)] = 7;
  const int* tag = tags.data();
  while (*tag != 7) ++tag;
  return static_cast<double>(tag - tags.data());
}

KERNEL double with_exp(const double* x, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += std::exp(x[i]);  // hot: exp
  return sum;
}

KERNEL double with_accessor(const double* x, long n) {
  double sum = 0;
  for (long i = 0; i < n; ++i) sum += accessor(x, i);
  return sum;
}

KERNEL double with_large_frame(const double* x, long n) {
  double value = x[0];
  for (long i = 0; i < n; ++i) value = large_frame(value) + 1;
  return value;
}

KERNEL double with_inlining(const double* x, long n) {
  double value = x[0];
  for (long i = 0; i < n; ++i) value = inlined_root(value);
  return value;
}

/// The second thread has nothing to do, and waits.
KERNEL double uneven_region(const double* x, long n) {
  double value = 1;
#pragma omp parallel for num_threads(2) schedule(static) reduction(+ : value)
  for (long part = 0; part < 2; ++part) {
    for (long i = 0; i < (1 - part) * 20 * n; ++i) value = x[0] / (value + 1) + 1;
  }
  return value;
}

/// Waits as OpenBLAS's idle threads do. One slow instruction keeps the yields few, since on a busy
/// machine each of them gives away milliseconds.
KERNEL double idle(const double* /*x*/, long n) {
  static std::array<char, 1U << 21U> bytes;
  for (long i = 0; i < n / 2048; ++i) {
    sched_yield();
    const char* next = bytes.data();
    std::size_t count = bytes.size();
    asm volatile("rep lodsb" : "+S"(next), "+c"(count) : : "rax");
  }
  return 0;
}

KERNEL double polite(const double* x, long n) {
  double value = 1;
  for (long i = 0; i < n; ++i) {
    value = x[i] / value + 1;
    if (x[i] < 0) sched_yield();
  }
  return value;
}

/// Runs a plugin's kernel, and unloads it.
static void run_plugin(const std::string& path) {
#ifdef LOADS_PLUGINS
  void* plugin = dlopen(path.c_str(), RTLD_NOW);
  if (plugin == nullptr) std::abort();
  repeat(reinterpret_cast<double (*)(const double*, long)>(dlsym(plugin, "plugin_kernel")));
  dlclose(plugin);
#else
  std::printf("this build can't load %s\n", path.c_str());
#endif
}

static void run(const std::string& word) {
  if (word == "divide") repeat(divide);
  if (word == "hash") repeat(hash);
  if (word == "brief") repeat(hash, 0.012);
  if (word == "two_loops") repeat(two_loops, 0.6);
  if (word == "search") repeat(search);
  if (word == "exp") repeat(with_exp);
  if (word == "accessor") repeat(with_accessor);
  if (word == "large_frame") repeat(with_large_frame);
  if (word == "inlining") repeat(with_inlining);
  if (word == "region") repeat(uneven_region);
  if (word == "idle") repeat(idle);
  if (word == "polite") repeat(polite);
  if (word == "thread") std::thread{[] { repeat(hash); }}.join();
  if (word == "hide") prctl(PR_SET_DUMPABLE, 0);
  if (word == "kill") std::raise(SIGKILL);
  if (word == "environment") {
    for (char** entry = environ; *entry != nullptr; ++entry) std::puts(*entry);
  }
  if (word == "child") {
    if (fork() == 0) {
      repeat(hash);
      _exit(0);
    }
    wait(nullptr);
  }
  if (word.find('/') != std::string::npos) run_plugin(word);
}

int main(int count, char** words) {
  for (int i = 1; i < count; ++i) run(words[i]);
  return std::string{words[count - 1]} == "fail" ? 7 : 0;
}
