// A small generator of pseudo-random numbers.
#pragma once

#include <cstdint>

namespace akin::detail {

/// Knuth's linear congruential generator. <random> would slow the compilation of every file that
/// includes <akin/akin.hpp>.
class Random {
 public:
  Random() = default;
  explicit Random(std::uint64_t seed) : state_{seed} {}

  std::uint64_t below(std::uint64_t limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (state_ >> 24U) % limit;
  }

  /// Returns a number that is at least 0 and less than 1.
  double fraction() {
    constexpr std::uint64_t steps = std::uint64_t{1} << 40U;
    return static_cast<double>(below(steps)) / steps;
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace akin::detail
