// Arithmetic that holds under any of a host's floating-point settings.
#pragma once

#include <cstdint>
#include <cstring>

namespace akin::detail {

/// `above / below`, or zero if `below` isn't positive. Compilers hoist a division out of its guard,
/// which would stop a host that traps on 0/0; they can't hoist a volatile read.
inline double ratio_or_zero(double above, double below) {
  const volatile double guarded = below;
  return below > 0 ? above / guarded : 0;
}

/// Looks at the bits, since a host's -ffast-math turns std::isfinite into `true`.
inline bool is_finite(double value) {
  constexpr std::uint64_t exponent = 0x7ff0'0000'0000'0000;
  const volatile double opaque = value;
  const double copy = opaque;
  std::uint64_t bits = 0;
  std::memcpy(&bits, &copy, sizeof bits);
  return (bits & exponent) != exponent;
}

}  // namespace akin::detail
