// Arithmetic that holds under any of the program's floating-point settings.
#pragma once

#include <cstdint>
#include <cstring>

namespace akin::detail {

/// Returns `numerator / denominator`, or zero if `denominator` isn't positive. Compilers hoist a
/// division out of its guard, which would stop a program that traps on 0/0; they can't hoist a
/// volatile read.
inline double ratio_or_zero(double numerator, double denominator) {
  const volatile double guarded = denominator;
  return denominator > 0 ? numerator / guarded : 0;
}

/// Looks at the bits, since the program's -ffast-math turns std::isfinite into `true`.
inline bool is_finite(double value) {
  constexpr std::uint64_t exponent = 0x7ff0'0000'0000'0000;
  const volatile double opaque = value;
  const double copy = opaque;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &copy, sizeof bits);
  return (bits & exponent) != exponent;
}

}  // namespace akin::detail
