// What a kernel's code is expected to lose its cycles to.
#pragma once

#include <akin/detail/profile/counts.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail::sampler {

/// In cycles per instruction.
struct Stalls {
  double issue = 0;  // from the busiest port, if nothing ever waited
  double floor = 0;  // the same, or else from dependences or slow instructions, if that is more
  double branches = 0;
  double streams = 0;
  double scattered = 0;  // accesses that no prefetcher foresees
  double assists = 0;

  /// For all that the model lacks.
  static constexpr double other = 0.08;

  [[nodiscard]] double total() const {
    return floor + branches + streams + scattered + assists + other;
  }
};

// A sample stands for an amount of time, so it adds the shares of its cycles, and the instructions
// of one.
inline constexpr const char* expected_ipc = "sampler.expected_ipc";
inline constexpr const char* issue_share = "sampler.issue";
inline constexpr const char* floor_share = "sampler.floor";
inline constexpr const char* branch_share = "sampler.branches";
inline constexpr const char* stream_share = "sampler.streams";
inline constexpr const char* scattered_share = "sampler.scattered";
inline constexpr const char* assist_share = "sampler.assists";

/// The mean over the instructions of the samples that these counts are of.
inline Stalls mean_stalls(const Counts& counts) {
  const auto mean = [&](const char* share) {
    return ratio_or_zero(count_or_zero(counts, share), count_or_zero(counts, expected_ipc));
  };
  return {mean(issue_share),  mean(floor_share),     mean(branch_share),
          mean(stream_share), mean(scattered_share), mean(assist_share)};
}

}  // namespace akin::detail::sampler
