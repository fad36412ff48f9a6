#pragma once

#include <cstdint>
#include <random>

namespace akin::detail::sampler {

class Random {
 public:
  std::uint64_t below(std::uint64_t limit) { return engine_() % limit; }

 private:
  std::minstd_rand engine_;
};

}  // namespace akin::detail::sampler
