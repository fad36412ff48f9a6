// How a run's ranks differ, in the words that the text and the HTML report share.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <akin/detail/compare/report/basis_text.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/merge/ranks/seconds_measure.hpp>
#include <akin/model/ranks.hpp>

namespace akin::detail {

inline std::string value_words(const UnlikeRank& rank) {
  if (rank.measure != seconds_measure) {
    const std::string label = rank.label.empty() ? label_of(rank.measure, nullptr) : rank.label;
    return label + ' ' + pair_text(rank.value, "against", rank.usual) + " on the rest";
  }
  if (rank.usual <= 0) return duration_text(rank.value) + ", while the rest don't run it";
  if (rank.value <= 0) return "doesn't run it, while the rest take " + duration_text(rank.usual);
  return fmt::format("{} against {} on the rest", duration_text(rank.value),
                     duration_text(rank.usual));
}

inline std::string unlike_words(const UnlikeRank& rank) {
  return value_words(rank) +
         (rank.among > 1 ? fmt::format(" (one of {} such ranks)", rank.among) : "");
}

/// Sorts the kernels by how far their slowest rank exceeds the mean, which is how long the other
/// ranks wait. The longest wait comes first.
inline std::vector<KernelBalance> by_waiting(std::vector<KernelBalance> kernels) {
  std::stable_sort(kernels.begin(), kernels.end(), [](const auto& a, const auto& b) {
    return a.most_seconds - a.mean_seconds > b.most_seconds - b.mean_seconds;
  });
  return kernels;
}

}  // namespace akin::detail
