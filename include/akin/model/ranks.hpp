// How the ranks of a parallel run differ. The run's kernels hold only the sums over its ranks.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

namespace akin {

/// One kernel's self time across the ranks, or the GPU's time if it launches GPU work. A rank that
/// didn't run the kernel counts with a time of zero.
struct KernelBalance {
  std::string kernel;            ///< The kernel's name.
  std::size_t ranks = 0;         ///< The number of ranks that ran the kernel.
  double least_seconds = 0;      ///< The time on the fastest rank.
  double mean_seconds = 0;       ///< The mean time over all ranks.
  double most_seconds = 0;       ///< The time on the slowest rank.
  std::size_t slowest_rank = 0;  ///< The rank that took `most_seconds`.

  /// Returns the share by which the slowest rank exceeds the mean: 0 if all ranks take equally
  /// long, and 1 if the slowest takes twice the mean.
  [[nodiscard]] double imbalance() const {
    return mean_seconds > 0 && most_seconds > mean_seconds ? most_seconds / mean_seconds - 1 : 0;
  }
};

/// A rank whose time or feature in one kernel is an outlier. docs/mpi.md gives the thresholds.
struct UnlikeRank {
  std::size_t rank = 0;  ///< The rank's number.
  std::string kernel;    ///< The name of the kernel in which it stands out.
  std::string measure;   ///< What stands out: "seconds", or a feature's name.
  double value = 0;      ///< The value on this rank.
  double usual = 0;      ///< The median over all ranks.
  /// The number of ranks that stand out in this measure and in this direction. At most eight of
  /// them are listed.
  std::size_t among = 1;
  std::string label = {};  ///< The feature's label, if a user-defined set gives it one.
};

/// The load balance and the outliers among the ranks of a run.
struct Ranks {
  std::size_t size = 0;                ///< The number of ranks that were added up.
  std::vector<KernelBalance> kernels;  ///< Each kernel's balance, in the run's order of kernels.
  std::vector<UnlikeRank> unlike;      ///< The outliers, sorted by rank.
};

}  // namespace akin
