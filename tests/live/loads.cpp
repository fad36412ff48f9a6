#include "loads.hpp"

#include <algorithm>
#include <array>
#include <cstdint>
#include <ctime>

namespace loads {
namespace {

constexpr std::size_t steps_between_looks = 50'000;

}  // namespace

void divide(std::size_t steps) {
  double x = 3;
  asm volatile("" : "+m"(x));
  for (std::size_t i = 0; i < steps; ++i) x = 1 / x + 1;
  asm volatile("" : : "m"(x));
}

void hash(std::size_t steps) {
  std::uint64_t x = steps;
  for (std::size_t i = 0; i < steps; ++i) x = (x ^ x >> 29U) * 0xbf58'476d'1ce4'e5b9U;
  asm volatile("" : : "r"(x));
}

void divide_for(double cpu_seconds) {
  repeat_for(cpu_seconds, [] { divide(steps_between_looks); });
}

void hash_for(double cpu_seconds) {
  repeat_for(cpu_seconds, [] { hash(steps_between_looks); });
}

void divide_on_a_tiny_stack() { divide(500'000); }

void call(void* code, std::size_t argument) {
  reinterpret_cast<void (*)(std::size_t)>(code)(argument);
}

#ifdef __x86_64__
unsigned long flags_and_block_moves() {
  std::array<char, 512> buffer{};
  unsigned long seen = 0;
  for (int i = 0; i < 2000; ++i) {
    const auto flags = __builtin_ia32_readeflags_u64();
    __builtin_ia32_writeeflags_u64(flags);
    seen |= flags;
    std::size_t size = buffer.size() / 2;
    const char* from = buffer.data();
    char* to = buffer.data() + size;
    asm volatile("rep movsb" : "+S"(from), "+D"(to), "+c"(size) : : "memory");
  }
  return seen;
}
#endif

void triad(double* a, const double* b, const double* c, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) a[i] = b[i] + 0.5 * c[i];
}

void sort(double* values, std::size_t size) { std::sort(values, values + size); }

double thread_cpu_seconds() {
  timespec time{};
  clock_gettime(CLOCK_THREAD_CPUTIME_ID, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace loads
