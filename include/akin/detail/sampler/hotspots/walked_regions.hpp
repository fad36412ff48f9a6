// Makes sure that each loop of a kernel gets a few walks. A kernel's walks grow rarer as it runs,
// and would be too few to describe its smaller parts.
#pragma once

#include <cstddef>
#include <cstdint>

#include <akin/detail/system/own_heap.hpp>
#include <akin/detail/system/threads.hpp>

namespace akin::detail::sampler {

class WalkedRegions {
 public:
  /// Notes a sample, and whether it gets a walk anyway. If its piece of code needs an extra walk,
  /// returns the number of samples that this stands for, and otherwise zero.
  double note_sample(Address ip, bool is_walked) {
    constexpr Address region_bytes = 256;
    constexpr std::size_t most_regions = 2048;
    constexpr std::uint32_t samples_per_walk = 5;
    constexpr std::uint32_t enough_walks = 4;
    if (regions_.size() >= most_regions) return 0;
    Region& region = regions_[ip / region_bytes];
    if (region.walks >= enough_walks) return 0;
    const bool is_extra = !is_walked && ++region.samples_since_walk >= samples_per_walk;
    if (is_walked || is_extra) region = {region.walks + 1, 0};
    return is_extra ? samples_per_walk : 0;
  }

 private:
  struct Region {
    std::uint32_t walks = 0;
    std::uint32_t samples_since_walk = 0;
  };

  own::HashMap<Address, Region> regions_;
};

}  // namespace akin::detail::sampler
