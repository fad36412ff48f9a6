// Defines the workloads of loads.hpp.
#include "loads.hpp"

#include <sys/mman.h>
#include <sys/syscall.h>
#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdint>
#include <ctime>

namespace loads {
namespace {

constexpr std::size_t steps_between_looks = 50'000;

double seconds_on(clockid_t clock) {
  timespec time{};
  clock_gettime(clock, &time);
  return static_cast<double>(time.tv_sec) + 1e-9 * static_cast<double>(time.tv_nsec);
}

}  // namespace

[[gnu::noinline]] void divide(std::size_t steps) {
  double x = 3;
  asm volatile("" : "+m"(x));
  for (std::size_t i = 0; i < steps; ++i) x = 1 / x + 1;
  asm volatile("" : : "m"(x));
}

[[gnu::noinline]] void hash(std::size_t steps) {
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

std::uint64_t call(const void* code, std::uint64_t first, std::uint64_t second,
                   std::uint64_t third) {
  using Function = std::uint64_t (*)(std::uint64_t, std::uint64_t, std::uint64_t);
  return reinterpret_cast<Function>(const_cast<void*>(code))(first, second, third);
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

void call_sine(std::size_t calls) {
  double x = 3;
  for (std::size_t i = 0; i < calls; ++i) x = 1000 + std::sin(x);
  asm volatile("" : : "m"(x));
}

void triad(double* a, const double* b, const double* c, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) a[i] = b[i] + 0.5 * c[i];
}

void damp(double* values, std::size_t size) {
  for (std::size_t i = 0; i < size; ++i) values[i] *= 0.9;
}

void sort(double* values, std::size_t size) { std::sort(values, values + size); }

void repeat_nothing(void* /*callable*/, std::size_t times) {
  for (std::size_t i = 0; i < times; ++i) asm volatile("" : : : "memory");
}

void touch_pages(std::size_t pages) {
  const auto page = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  // Not through libc's names, where a sanitizer would fault in pages of its own.
  const long memory = syscall(SYS_mmap, 0L, pages * page, long{PROT_READ | PROT_WRITE},
                              long{MAP_PRIVATE | MAP_ANONYMOUS}, -1L, 0L);
  syscall(SYS_madvise, memory, pages * page, long{MADV_NOHUGEPAGE});
  auto* bytes = reinterpret_cast<volatile char*>(memory);  // NOLINT(performance-no-int-to-ptr)
  for (std::size_t i = 0; i < pages; ++i) bytes[i * page] = 1;
  syscall(SYS_munmap, memory, pages * page);
}

double thread_cpu_seconds() { return seconds_on(CLOCK_THREAD_CPUTIME_ID); }

double thread_ticked_seconds() {
  constexpr clockid_t own_user_and_system_time =
      -4;  // Linux's MAKE_THREAD_CPUCLOCK(0, CPUCLOCK_PROF)
  return seconds_on(own_user_and_system_time);
}

}  // namespace loads
