// Runs a loop with the widest vector instructions that this CPU has, whatever flags the program was
// compiled with.
#pragma once

#include <cmath>
#include <cstdint>

namespace akin::detail {

enum class VectorIsa { baseline, avx2, avx512 };

/// Returns the widest instruction set that the CPU has. The value can be changed, so that tests can
/// run the narrower code too.
inline VectorIsa& widest_vectors() {
  static VectorIsa widest = [] {
#ifdef __x86_64__
    __builtin_cpu_init();
    if (__builtin_cpu_supports("avx512f")) return VectorIsa::avx512;
    if (__builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma")) return VectorIsa::avx2;
#endif
    return VectorIsa::baseline;
  }();
  return widest;
}

// Defines a "width": a type with the vectors of one instruction set, and a `run` that compiles a
// loop for that set. The other functions are the operations that GCC would split into narrower ones
// if it met them outside a function with this target.
#define AKIN_DETAIL_WIDTH(Name, target, bytes, root)                                         \
  struct Name {                                                                              \
    using Vector [[gnu::vector_size(bytes)]] = double;                                       \
    using Bits [[gnu::vector_size(bytes)]] = std::uint64_t;                                  \
                                                                                             \
    [[target]] static void fill(Vector& a, double value) { a = value - Vector{}; }           \
    [[target]] static void keep_lesser(Vector& a, const Vector& b) { a = a < b ? a : b; }    \
    [[target]] static void keep_greater(Vector& a, const Vector& b) { a = a > b ? a : b; }   \
    [[target]] static void take_root(Vector& a) { root; }                                    \
    [[target]] static void replace_bits(Vector& a, std::uint64_t mask, std::uint64_t bits) { \
      a = reinterpret_cast<Vector>((reinterpret_cast<Bits>(a) & ~mask) | bits);              \
    }                                                                                        \
                                                                                             \
    template <class Loop>                                                                    \
    [[target, gnu::flatten]] static void run(Loop& loop) {                                   \
      const Name width{};                                                                    \
      loop(width);                                                                           \
    }                                                                                        \
  }
AKIN_DETAIL_WIDTH(Baseline, , 16, a = (Vector{std::sqrt(a[0]), std::sqrt(a[1])}));
#ifdef __x86_64__
AKIN_DETAIL_WIDTH(Avx2, gnu::target("avx2,fma"), 32, asm("vsqrtpd %0, %0" : "+v"(a)));
AKIN_DETAIL_WIDTH(Avx512, gnu::target("avx512f"), 64, asm("vsqrtpd %0, %0" : "+v"(a)));
#endif
#undef AKIN_DETAIL_WIDTH

/// Calls `loop(width)`, compiled for the widest instruction set. Every function that the loop calls
/// with vectors must be `always_inline`, or Clang compiles it for the baseline.
template <class Loop>
void with_widest_vectors(Loop loop) {
#ifdef __x86_64__
  if (widest_vectors() == VectorIsa::avx512) return Avx512::run(loop);
  if (widest_vectors() == VectorIsa::avx2) return Avx2::run(loop);
#endif
  Baseline::run(loop);
}

}  // namespace akin::detail
