#pragma once

#include <cstdint>

namespace akin::detail {

/// Knuth's linear congruential generator, as <random> is slow to compile.
class Random {
 public:
  std::uint64_t below(std::uint64_t limit) {
    state_ = state_ * 6364136223846793005U + 1442695040888963407U;
    return (state_ >> 24U) % limit;
  }

 private:
  std::uint64_t state_ = 0;
};

}  // namespace akin::detail
