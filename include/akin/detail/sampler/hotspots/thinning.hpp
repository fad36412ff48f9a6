// Makes a kernel's sites and walks fewer, without biasing any share. Of two entries, one is kept
// with a probability in proportion to its weight, and gets the weight of both.
#pragma once

#include <algorithm>
#include <cstddef>
#include <utility>

#include <akin/detail/sampler/hotspots/sites.hpp>
#include <akin/detail/system/random.hpp>

namespace akin::detail::sampler {

inline bool keeps_first(double first, double second, Random& random) {
  return random.fraction() * (first + second) < first;
}

/// Joins the lighter sites with their neighbours in the code, which are often of the same line.
/// `most` must be at least 2.
inline void thin_times(Sites& sites, std::size_t most, Random& random) {
  auto& times = sites.times;
  while (times.size() > most) {
    own::Vector<double> weights;
    for (const auto& entry : times) weights.push_back(entry.second.seconds);
    const auto heaviest_joined = weights.begin() + static_cast<long>(3 * (weights.size() - 1) / 4);
    std::nth_element(weights.begin(), heaviest_joined, weights.end());
    auto single = times.end();
    for (auto next = times.begin(); next != times.end();) {
      auto kept = next++;
      if (kept->second.seconds > *heaviest_joined) continue;
      if (single == times.end()) {
        single = kept;
        continue;
      }
      auto dropped = std::exchange(single, times.end());
      if (keeps_first(dropped->second.seconds, kept->second.seconds, random))
        std::swap(dropped, kept);
      kept->second.seconds += dropped->second.seconds;
      kept->second.samples += dropped->second.samples;
      times.erase(dropped);
    }
  }
}

/// Joins walks with their neighbours in the code too, so that a small loop keeps its own. `most`
/// must be at least 1.
inline void thin_walks(Sites& sites, std::size_t most, Random& random) {
  own::Vector<Sites::Walk>& walks = sites.walks;
  while (walks.size() > most) {
    std::sort(walks.begin(), walks.end(),
              [](const Sites::Walk& a, const Sites::Walk& b) { return a.site < b.site; });
    own::Vector<Sites::Walk> kept;
    kept.reserve(walks.size() / 2 + 1);
    for (std::size_t i = 0; i + 1 < walks.size(); i += 2) {
      const double first = walks[i].found.weight;
      const double second = walks[i + 1].found.weight;
      kept.push_back(walks[keeps_first(first, second, random) ? i : i + 1]);
      kept.back().found.weight = first + second;
    }
    if (walks.size() % 2 == 1) kept.push_back(walks.back());
    walks = std::move(kept);
  }
}

}  // namespace akin::detail::sampler
