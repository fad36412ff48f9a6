// How the ranks of a run differ. Their sums are the run's kernels.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace akin {

/// One kernel's self time across the ranks. A rank that didn't run it has none.
struct KernelBalance {
  std::string kernel;
  std::size_t ranks = 0;  ///< That ran it.
  double least_seconds = 0;
  double mean_seconds = 0;
  double most_seconds = 0;
  std::size_t slowest_rank = 0;

  /// By how much the slowest rank exceeds the mean: 0 if they are all alike.
  [[nodiscard]] double imbalance() const {
    return mean_seconds > 0 && most_seconds > mean_seconds ? most_seconds / mean_seconds - 1 : 0;
  }
};

/// One way in which a rank stands out.
struct UnlikeRank {
  std::size_t rank = 0;
  std::string kernel;
  std::string measure;  ///< "seconds", or a feature's name.
  double value = 0;
  double usual = 0;  ///< The median of all ranks.
  /// The ranks that stand out in this way, of which eight at most are named.
  std::size_t among = 1;
  std::string label = {};  ///< The feature's label, if a set other than akin's own gives it one.
};

struct Ranks {
  std::size_t size = 0;
  std::vector<KernelBalance> kernels;  ///< In the run's order.
  std::vector<UnlikeRank> unlike;      ///< By rank.
};

}  // namespace akin
