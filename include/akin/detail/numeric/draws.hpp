#pragma once

#include <cmath>
#include <cstddef>
#include <cstdint>
#include <random>

namespace akin::detail {

/// One of many independent streams of a seed. The standard's distributions would give other
/// numbers with another library.
class Draws {
 public:
  Draws(std::uint64_t seed, std::uint64_t stream) : bits_{std::mt19937_64{seed}() + stream} {}

  /// From 0 to just under 1.
  double share() { return std::ldexp(static_cast<double>(bits_() >> 11U), -53); }
  std::size_t below(std::size_t count) { return bits_() % count; }

 private:
  std::mt19937_64 bits_;
};

}  // namespace akin::detail
