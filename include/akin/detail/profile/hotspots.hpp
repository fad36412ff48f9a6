// Adds up lists of hot spots, and keeps them short.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <tuple>
#include <vector>

#include <akin/model/hotspot.hpp>

namespace akin::detail {

/// The most hot spots that a profile keeps for one kernel or part, or for the time outside them.
inline constexpr std::size_t most_hotspots = 20;

inline void sort_by_share(std::vector<Hotspot>& spots) {
  std::stable_sort(spots.begin(), spots.end(),
                   [](const Hotspot& a, const Hotspot& b) { return a.share > b.share; });
}

class HotspotSums {
 public:
  /// `seconds` is the time of which the spot has its `share`.
  void add(const Hotspot& spot, double seconds) {
    seconds_[{spot.function, spot.file, spot.line}] += spot.share * seconds;
  }

  void add(const std::vector<Hotspot>& spots, double seconds) {
    for (const Hotspot& spot : spots) add(spot, seconds);
  }

  /// Returns the hottest lines, largest first, as shares of `all_seconds`.
  [[nodiscard]] std::vector<Hotspot> hottest(double all_seconds) const {
    std::vector<Hotspot> spots;
    for (const auto& [place, seconds] : seconds_) {
      const auto& [function, file, line] = place;
      if (seconds > 0 && all_seconds > 0)
        spots.push_back({function, file, line, std::min(seconds / all_seconds, 1.0)});
    }
    sort_by_share(spots);
    spots.resize(std::min(spots.size(), most_hotspots));
    return spots;
  }

 private:
  std::map<std::tuple<std::string, std::string, std::size_t>, double> seconds_;
};

}  // namespace akin::detail
