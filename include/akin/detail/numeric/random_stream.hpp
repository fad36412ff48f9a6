// Random numbers that are the same with every standard library.
#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>

namespace akin::detail {

/// One of many independent streams of random numbers for a seed. It avoids the standard
/// distributions, whose results differ between standard libraries.
class RandomStream {
 public:
  RandomStream(std::uint64_t seed, std::uint64_t stream)
      : bits_{std::mt19937_64{seed}() + stream} {}

  /// Returns a uniform number from 0 to just under 1.
  double uniform() {
    const std::uint64_t top_53_bits = bits_() >> 11U;
    return std::ldexp(static_cast<double>(top_53_bits), -53);
  }

  /// Returns a whole number from 0 to `count - 1`.
  std::size_t below(std::size_t count) { return bits_() % count; }

 private:
  std::mt19937_64 bits_;
};

}  // namespace akin::detail
