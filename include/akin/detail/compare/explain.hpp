// Says why two kernels are as similar as they are.
#pragma once

#include <cmath>
#include <cstddef>
#include <utility>
#include <vector>

#include <akin/analysis/explain.hpp>
#include <akin/detail/compare/caveats.hpp>
#include <akin/detail/compare/spread.hpp>

namespace akin::detail {

/// An insertion sort: there are few features, and std::stable_sort is slow to compile.
inline void insert_by_share(std::vector<Contribution>& sorted, Contribution contribution) {
  sorted.push_back(std::move(contribution));
  for (std::size_t i = sorted.size() - 1; i > 0 && sorted[i - 1].share < sorted[i].share; --i) {
    std::swap(sorted[i - 1], sorted[i]);
  }
}

inline constexpr std::size_t most_main_parts = 3;

/// The few that make most of the distance.
inline std::vector<Contribution> main_parts(std::vector<Contribution> sorted) {
  constexpr double least_share = 0.1;
  while (sorted.size() > most_main_parts ||
         (sorted.size() > 1 && sorted.back().share < least_share))
    sorted.pop_back();
  return sorted;
}

}  // namespace akin::detail
