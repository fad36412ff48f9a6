// Ranks the features by what they contribute to a distance.
#pragma once

#include <algorithm>
#include <cstddef>
#include <vector>

#include <akin/analysis/explain.hpp>

namespace akin::detail {

/// Puts the largest share first. Equal shares keep the order of their features.
inline void sort_by_share(std::vector<Contribution>& contributions) {
  std::stable_sort(contributions.begin(), contributions.end(),
                   [](const Contribution& a, const Contribution& b) { return a.share > b.share; });
}

/// Returns the contributions that a sentence should mention: the largest, and up to two more that
/// each make at least a tenth of the squared distance. The list must be sorted by share.
inline std::vector<Contribution> main_contributions(std::vector<Contribution> sorted) {
  constexpr std::size_t most = 3;
  constexpr double least_share = 0.1;
  if (sorted.size() > most) sorted.resize(most);
  while (sorted.size() > 1 && sorted.back().share < least_share) sorted.pop_back();
  return sorted;
}

}  // namespace akin::detail
