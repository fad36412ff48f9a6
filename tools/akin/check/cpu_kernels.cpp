// The CPU kernels whose behaviour is known.
#include "cpu_kernels.hpp"

#include <sys/mman.h>
#include <unistd.h>

#include <new>

#include <akin/detail/system/random.hpp>

namespace akin::check {

std::vector<std::uint32_t> make_chain() {
  constexpr std::uint32_t size = 1U << 27U;  // 512 MB
  std::vector<std::uint32_t> chain(size);
  // A congruential generator of full period visits each entry once, in no order that can be
  // foreseen.
  for (std::uint32_t i = 0; i < size; ++i) chain[i] = (i * 1664525U + 1013904223U) % size;
  return chain;
}

void chase(const std::vector<std::uint32_t>& chain, std::size_t steps) {
  static std::uint32_t place = 0;  // Each call goes on here, so it finds nothing in a cache.
  std::uint32_t next = place;
  for (std::size_t i = 0; i < steps; ++i) next = chain[next];
  place = next;
}

void divide(std::size_t steps) {
  double x = 3;
  asm volatile("" : "+m"(x));
  for (std::size_t i = 0; i < steps; ++i) x = 1 / x + 1;
  asm volatile("" : : "m"(x));
}

std::vector<std::uint32_t> make_random_bits() {
  std::vector<std::uint32_t> bits(std::size_t{1} << 20U);
  detail::Random random;
  for (std::uint32_t& bit : bits) bit = random.below(1000) < 500 ? 1 : 0;
  return bits;
}

void branch_on(const std::vector<std::uint32_t>& bits) {
  std::uint64_t taken = 0;
  for (const std::uint32_t bit : bits) {
    if (bit == 0) continue;
    ++taken;
    asm volatile("" : "+r"(taken));  // This keeps the compiler from removing the branch.
  }
}

void copy(const std::vector<double>& from, std::vector<double>& to) {
  for (std::size_t i = 0; i < from.size(); ++i) to[i] = from[i] + 1;  // The sum prevents a memcpy.
}

void touch_new_pages(std::size_t pages) {
  const auto page_size = static_cast<std::size_t>(sysconf(_SC_PAGESIZE));
  const std::size_t size = pages * page_size;
  void* memory = mmap(nullptr, size, PROT_READ | PROT_WRITE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
  if (memory == MAP_FAILED) throw std::bad_alloc{};
  madvise(memory, size, MADV_NOHUGEPAGE);
  for (std::size_t i = 0; i < size; i += page_size) static_cast<volatile char*>(memory)[i] = 1;
  munmap(memory, size);
}

// Each step has four chains of four additions, a subtraction and a branch.
void add([[maybe_unused]] std::size_t steps) {
#if defined(__x86_64__)
  asm volatile(
      "1: .rept 4; add %0, %%r8; add %0, %%r9; add %0, %%r10; add %0, %%r11; .endr;"
      "sub $1, %0; jnz 1b"
      : "+r"(steps)
      :
      : "r8", "r9", "r10", "r11", "cc");
#elif defined(__aarch64__)
  asm volatile(
      "1: .rept 4; add x9, x9, %0; add x10, x10, %0; add x11, x11, %0; add x12, x12, %0; .endr;"
      "subs %0, %0, 1; b.ne 1b"
      : "+r"(steps)
      :
      : "x9", "x10", "x11", "x12", "cc");
#endif
}

}  // namespace akin::check
