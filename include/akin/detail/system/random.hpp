#pragma once

#include <cstdint>

namespace akin::detail {

/// Knuth's linear congruential generator, as <random> is slow to compile.
class Random {
 public:
  Random() = default;
  explicit Random(std::uint64_t seed) : state_{seed} {}

  std::uint64_t below(std::uint64_t limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (state_ >> 24U) % limit;
  }

  /// From 0 up to 1.
  double fraction() {
    constexpr std::uint64_t steps = std::uint64_t{1} << 40U;
    return static_cast<double>(below(steps)) / steps;
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace akin::detail
