// Implements `adjusted_rand_index` and `agreement`.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/agreement.hpp>
#include <akin/model/error.hpp>

#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin {

AKIN_API double adjusted_rand_index(const std::vector<std::size_t>& first,
                                    const std::vector<std::size_t>& second) {
  if (first.size() != second.size()) {
    detail::fail("there are {} labels on one side and {} on the other", first.size(),
                 second.size());
  }
  std::map<std::size_t, double> first_sizes;
  std::map<std::size_t, double> second_sizes;
  std::map<std::pair<std::size_t, std::size_t>, double> overlaps;
  double pairs = 0;
  double in_first = 0;
  double in_second = 0;
  double in_both = 0;
  // Count all pairs of points, and those that share a cluster in the first list, in the second and
  // in both. Each point forms a pair with every earlier one.
  for (std::size_t i = 0; i < first.size(); ++i) {
    pairs += static_cast<double>(i);
    in_first += first_sizes[first[i]]++;
    in_second += second_sizes[second[i]]++;
    in_both += overlaps[{first[i], second[i]}]++;
  }
  if (in_both == in_first && in_both == in_second) return 1;
  const double by_chance = detail::ratio_or_zero(in_first * in_second, pairs);
  return detail::ratio_or_zero(in_both - by_chance, (in_first + in_second) / 2 - by_chance);
}

AKIN_API Agreement agreement(const std::map<std::string, std::size_t>& first,
                             const std::map<std::string, std::size_t>& second) {
  Agreement result;
  std::vector<std::size_t> ours;
  std::vector<std::size_t> theirs;
  for (const auto& [kernel, label] : first) {
    if (second.count(kernel) == 0) {
      result.only_first.push_back(kernel);
    } else {
      ours.push_back(label);
      theirs.push_back(second.at(kernel));
    }
  }
  for (const auto& entry : second) {
    if (first.count(entry.first) == 0) result.only_second.push_back(entry.first);
  }
  if (ours.size() < 2) throw Error{"the two clusterings have fewer than two kernels in common"};
  result.shared = ours.size();
  result.adjusted_rand_index = adjusted_rand_index(ours, theirs);
  return result;
}

}  // namespace akin
