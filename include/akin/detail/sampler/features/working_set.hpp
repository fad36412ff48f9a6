// Estimates how much memory a kernel keeps coming back to, from the density of its sampled
// addresses. Unlike their range, the density is not misled by two small arrays that are far apart.
#pragma once

#include <unistd.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstddef>
#include <cstdlib>
#include <optional>
#include <string>

#include <akin/detail/sampler/features/strides.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/detail/system/machine_facts.hpp>

namespace akin::detail::sampler {

/// Maps a size to a level from 0 to 1, on a logarithmic scale that is fitted to this machine's
/// caches.
class CacheScale {
 public:
  [[nodiscard]] double level(double bytes) const {
    const std::array<double, 4> sizes{first_ / 2, second_, last_, 8 * last_};
    constexpr std::array<double, 4> levels{0, 0.4, 0.8, 1};
    if (bytes <= sizes.front()) return 0;
    for (std::size_t i = 1; i < sizes.size(); ++i) {
      if (bytes > sizes[i]) continue;
      const double way = std::log(bytes / sizes[i - 1]) / std::log(sizes[i] / sizes[i - 1]);
      return levels[i - 1] + way * (levels[i] - levels[i - 1]);
    }
    return 1;
  }

  /// Returns the level for several threads. Each has its own L1 and L2, but they fill the last
  /// level together.
  [[nodiscard]] double level(double own_bytes, double all_bytes, std::size_t threads) const {
    if (threads <= 1 || own_bytes <= second_) return level(own_bytes);
    const double last_levels =
        std::ceil(std::min(static_cast<double>(threads), cpus_) / cpus_per_last_);
    return level(std::max(own_bytes, all_bytes / last_levels));
  }

 private:
  static double count_cpus_per_last_level() {
    double cpus = 0;
    for (const char digit :
         system_file_entry("/sys/devices/system/cpu/cpu0/cache/index3/shared_cpu_map")) {
      cpus += __builtin_popcountl(std::strtoul(std::string{digit}.c_str(), nullptr, 16));
    }
    return std::max(cpus, 1.0);
  }

  /// Reads a cache's size from sysfs. On some virtual machines, `sysconf` reports the last level of
  /// the whole physical machine.
  static double cache_bytes(int index, double typical_kilobytes) {
    const std::string size =
        system_file_entry(fmt::format("/sys/devices/system/cpu/cpu0/cache/index{}/size", index));
    const auto kilobytes = static_cast<double>(std::strtol(size.c_str(), nullptr, 10));
    return 1024 * (kilobytes > 0 ? kilobytes : typical_kilobytes);
  }

  double first_ = cache_bytes(0, 32);
  double second_ = cache_bytes(2, 1024);
  double last_ = cache_bytes(3, 32768);
  double cpus_per_last_ = count_cpus_per_last_level();
  double cpus_ = static_cast<double>(std::max(sysconf(_SC_NPROCESSORS_ONLN), 1L));
};

/// Keeps one data address from each of a kernel's latest samples.
class Footprint {
 public:
  void add(Address address) { recent_[added_++ % recent_.size()] = address; }

  /// Estimates the working set in bytes, from the distance of `address` to its nearest neighbours.
  [[nodiscard]] std::optional<double> size_around(Address address) const {
    const std::size_t known = std::min(added_, recent_.size());
    if (known < least_known) return std::nullopt;
    std::array<Address, capacity> gaps{};
    for (std::size_t i = 0; i < known; ++i) gaps[i] = gap(address, recent_[i]);
    // With few addresses, only the nearest is likely to lie in the same array.
    const std::size_t rank = known < capacity / 2 ? 1 : 2;
    std::nth_element(gaps.begin(), gaps.begin() + rank - 1, gaps.begin() + known);
    // If n points are spread over a length, the kth nearest typically lies (k - 0.45) / 2n of it
    // away.
    return 2 * static_cast<double>(known) * static_cast<double>(gaps[rank - 1]) /
           (static_cast<double>(rank) - 0.45);
  }

 private:
  static constexpr std::size_t capacity = 128;
  static constexpr std::size_t least_known = 6;

  std::array<Address, capacity> recent_{};
  std::size_t added_ = 0;
};

}  // namespace akin::detail::sampler
