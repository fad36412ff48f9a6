// Decides when checkpoints are due.
#pragma once

#include <algorithm>
#include <cstdint>

#include <akin/detail/system/random.hpp>

namespace akin::detail {

/// The gaps between checkpoints grow with the run, so that a few dozen writes keep most of it. They
/// are random, and are longer in a large job, so that its ranks don't all write at once.
class CheckpointTimes {
 public:
  static constexpr double default_most_lost_seconds = 60;

  /// A forked worker writes its first checkpoint sooner, as many live only briefly and end by
  /// `_exit`.
  CheckpointTimes(double most_lost_seconds, double ranks, std::uint64_t seed,
                  bool is_worker = false)
      : longest_gap_{0.8 * most_lost_seconds},  // the rest is for the writing
        shortest_gap_{
            std::min(std::clamp(0.002 * ranks, is_worker ? 0.002 : 0.02, 0.8), longest_gap_)},
        random_{seed} {}

  /// The time of the first checkpoint. All times are seconds since the first scope.
  double first() { return shortest_gap_ * (0.1 + 0.9 * random_.fraction()); }

  /// The time of the next checkpoint, if the last was made at `last` and took `cost` seconds.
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
