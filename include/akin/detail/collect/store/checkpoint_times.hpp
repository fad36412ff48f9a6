// When checkpoints are due.
#pragma once

#include <algorithm>
#include <cstdint>

#include <akin/detail/system/random.hpp>

namespace akin::detail {

/// The gaps grow with the run, so that most of it is kept for a few dozen files. They are drawn by
/// chance, and are longer in a large job, so that its ranks don't write at once.
class CheckpointTimes {
 public:
  static constexpr double usual_most_lost = 60;

  /// A forked worker begins sooner, as many live for moments and end by `_exit`.
  CheckpointTimes(double most_lost_seconds, double ranks, std::uint64_t seed,
                  bool is_worker = false)
      : longest_gap_{0.8 * most_lost_seconds},  // the rest is for the writing
        shortest_gap_{
            std::min(std::clamp(0.002 * ranks, is_worker ? 0.002 : 0.02, 0.8), longest_gap_)},
        random_{seed} {}

  /// All times are seconds since the first scope.
  double first() { return shortest_gap_ * (0.1 + 0.9 * random_.fraction()); }

  /// For a checkpoint that was made at `last`, and took `cost`.
  double after(double last, double cost) {
    const double wanted = std::max({shortest_gap_, (last < 2 ? 0.2 : 0.6) * last, 10 * cost});
    return last + std::min(wanted, longest_gap_) * (0.5 + 0.5 * random_.fraction());
  }

 private:
  double longest_gap_;
  double shortest_gap_;
  Random random_;
};

}  // namespace akin::detail
