// The loops that measure one thread's peak and bandwidth. They are assembly and calls into libc, so
// that the result doesn't depend on the program's compiler flags.
#pragma once

#include <cstddef>
#include <cstring>

namespace akin::detail::roofline {

/// Runs multiply-adds on the widest vectors, enough side by side to hide their latency. Returns
/// the number of double-precision flops, which is zero on a CPU that akin has no loop for.
inline double run_multiply_adds() {
  constexpr unsigned long turns = 200'000;
  [[maybe_unused]] unsigned long left = turns;
#if defined(__x86_64__)
#define AKIN_DETAIL_LOOP(zero, step, end)                                                      \
  asm volatile(".irp n,0,1,2,3,4,5,6,7,8,9,10,11,12\n" zero                                    \
               "\n.endr\n1:\n.irp n,0,1,2,3,4,5,6,7,8,9,10,11\n" step                          \
               "\n.endr\ndec %0\njnz 1b\n" end                                                 \
               : "+r"(left)                                                                    \
               :                                                                               \
               : "cc", "xmm0", "xmm1", "xmm2", "xmm3", "xmm4", "xmm5", "xmm6", "xmm7", "xmm8", \
                 "xmm9", "xmm10", "xmm11", "xmm12", "xmm13", "xmm14", "xmm15")
  constexpr double steps = 12.0 * turns;
  __builtin_cpu_init();
  if (__builtin_cpu_supports("avx512f")) {
    AKIN_DETAIL_LOOP("vxorpd %%xmm\\n,%%xmm\\n,%%xmm\\n", "vfmadd231pd %%zmm12,%%zmm12,%%zmm\\n",
                     "vzeroupper");
    return 16 * steps;
  }
  if (__builtin_cpu_supports("fma")) {
    AKIN_DETAIL_LOOP("vxorpd %%xmm\\n,%%xmm\\n,%%xmm\\n", "vfmadd231pd %%ymm12,%%ymm12,%%ymm\\n",
                     "vzeroupper");
    return 8 * steps;
  }
  AKIN_DETAIL_LOOP("xorpd %%xmm\\n,%%xmm\\n", "mulpd %%xmm12,%%xmm\\n\naddpd %%xmm12,%%xmm\\n", "");
  return 4 * steps;
#undef AKIN_DETAIL_LOOP
#elif defined(__aarch64__)
#define AKIN_DETAIL_REGISTERS ".irp n,16,17,18,19,20,21,22,23,24,25,26,27,28,29,30,31\n"
  asm volatile("movi v0.2d,#0\n" AKIN_DETAIL_REGISTERS
               "movi v\\n\\().2d,#0\n.endr\n1:\n" AKIN_DETAIL_REGISTERS
               "fmla v\\n\\().2d,v0.2d,v0.2d\n.endr\nsubs %0,%0,#1\nb.ne 1b"
               : "+r"(left)
               :
               : "cc", "v0", "v16", "v17", "v18", "v19", "v20", "v21", "v22", "v23", "v24", "v25",
                 "v26", "v27", "v28", "v29", "v30", "v31");
  return 4 * 16.0 * turns;
#undef AKIN_DETAIL_REGISTERS
#else
  return 0;
#endif
}

// Some machines read faster than they copy, and others the reverse, so there are two tests. Each
// returns the bytes that it has moved.

inline double copy_half(char* memory, std::size_t size) {
  std::memcpy(memory, memory + size / 2, size / 2);
  asm volatile("" : : "r"(memory) : "memory");
  return static_cast<double>(size);
}

/// The halves must be equal, or the comparison stops early.
inline double compare_halves(char* memory, std::size_t size) {
  const int order = std::memcmp(memory, memory + size / 2, size / 2);
  asm volatile("" : : "r"(order) : "memory");
  return static_cast<double>(size);
}

}  // namespace akin::detail::roofline
