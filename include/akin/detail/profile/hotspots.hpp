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

/// The hot spot that stands for CPU time without samples.
inline constexpr const char* not_sampled_name = "(not sampled)";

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

/// Adds the hot spots of `more_seconds` to those of `seconds`. An empty list says nothing about
/// where its time went, so it leaves the other list's shares as they are.
inline void add_hotspots(std::vector<Hotspot>& sum, double seconds,
                         const std::vector<Hotspot>& more, double more_seconds) {
  if (sum.empty()) {
    sum = more;
  } else if (!more.empty() && more_seconds > 0) {
    HotspotSums sums;
    sums.add(sum, seconds);
    sums.add(more, more_seconds);
    sum = sums.hottest(seconds + more_seconds);
  }
}

/// Returns the hot spots of several repeats of a kernel, or of the time outside kernels. Repeats
/// without any take no part.
template <class Repeat>
std::vector<Hotspot> pooled_hotspots(const std::vector<const Repeat*>& repeats) {
  HotspotSums sums;
  double seconds = 0;
  for (const Repeat* repeat : repeats) {
    sums.add(repeat->hotspots, repeat->seconds);
    if (!repeat->hotspots.empty()) seconds += repeat->seconds;
  }
  return sums.hottest(seconds);
}

}  // namespace akin::detail
