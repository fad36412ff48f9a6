// Measures with timed loops how fast the calling thread's core runs at this moment.
#pragma once

#ifndef __cpuid  // the header has no include guard before GCC 11
#include <cpuid.h>
#endif

#include <algorithm>
#include <chrono>
#include <cstdint>

namespace akin::detail::sampler {

/// Takes about `cycles` cycles, with a chain of multiplications, which take 3 cycles each on all
/// current cores.
inline void wait_for_cycles(std::uint64_t cycles) noexcept {
  std::uint64_t iterations = cycles / 24;
  std::uint64_t product = 3;
  asm volatile("1: .rept 8; imul %1, %1; .endr; dec %0; jnz 1b"
               : "+r"(iterations), "+r"(product)
               :
               : "cc", "memory");
}

/// Runs instructions that wait for nothing but an issue slot.
inline void fill_issue_slots(std::uint64_t slots) noexcept {
  std::uint64_t iterations = slots / 24;
  asm volatile(".p2align 6; 1: .rept 23; xor %%ecx, %%ecx; .endr; dec %0; jnz 1b"
               : "+r"(iterations)
               :
               : "rcx", "cc", "memory");
}

template <class Loop>
std::chrono::nanoseconds time_of(Loop loop, std::uint64_t length) noexcept {
  const auto start = std::chrono::steady_clock::now();
  loop(length);
  return std::chrono::steady_clock::now() - start;
}

/// Measures the clock rate of the calling thread's core, which differs from that of the time-stamp
/// counter. This takes 3 µs.
inline double measure_cycles_per_second() noexcept {
  constexpr std::uint64_t cycles = 24 * 192UL;
  const auto shorter_of_two = [](std::uint64_t length) {
    return std::min(time_of(wait_for_cycles, length), time_of(wait_for_cycles, length));
  };
  const std::chrono::nanoseconds of_reading = shorter_of_two(24);
  const std::chrono::nanoseconds of_chain = shorter_of_two(24 + cycles) - of_reading;
  return 1e9 * cycles / static_cast<double>(std::max<std::int64_t>(of_chain.count(), cycles / 8));
}

/// Returns the instructions that the core can issue in a cycle. The core's generation is recognised
/// by its instruction set extensions.
inline std::uint64_t issue_width() noexcept {
  unsigned vendor = 0, unused = 0, ecx = 0, edx = 0;
  __get_cpuid(0, &unused, &vendor, &unused, &unused);
  __get_cpuid_count(7, 0, &unused, &unused, &ecx, &edx);
  const auto has = [](unsigned bits, unsigned place) { return (bits >> place & 1U) != 0; };
  if (vendor == signature_AMD_ebx) {
    if (has(edx, 8)) return 8;   // VP2INTERSECT: Zen 5
    return has(ecx, 9) ? 6 : 5;  // VAES: Zen 3
  }
  if (has(edx, 14)) return 6;  // SERIALIZE: Golden Cove
  return has(ecx, 8) ? 5 : 4;  // GFNI: Ice Lake
}

/// Whether the core's other hardware thread is busy, and so takes some of the issue slots. This
/// takes 2 µs.
inline bool core_is_shared(std::uint64_t width) noexcept {
  constexpr std::uint64_t cycles = 24 * 96UL;
  time_of(fill_issue_slots, 240);  // brings the code into the caches
  const std::chrono::nanoseconds issuing = time_of(fill_issue_slots, width * cycles);
  return 8 * issuing > 9 * time_of(wait_for_cycles, cycles);
}

}  // namespace akin::detail::sampler
