// The stalls that a kernel's machine code is expected to suffer.
#pragma once

#include <akin/detail/profile/counts.hpp>
#include <akin/model/counts.hpp>

namespace akin::detail::sampler {

/// Expected costs, in cycles per instruction.
struct Stalls {
  double issue = 0;  // the cycles of the busiest port, if nothing ever waited
  double floor = 0;  // the larger of `issue` and the cycles of dependences or slow instructions
  double branches = 0;
  double streams = 0;    // accesses that a prefetcher can follow
  double scattered = 0;  // accesses that no prefetcher can predict
  double assists = 0;    // microcode assists, as for subnormal numbers

  /// An allowance for everything that the model leaves out.
  static constexpr double other = 0.08;

  [[nodiscard]] double total() const {
    return floor + branches + streams + scattered + assists + other;
  }

  /// Returns the total for a core that predicts every branch.
  [[nodiscard]] double total_if_predicted() const { return total() - branches; }
};

// A sample represents an amount of time, and not of instructions. So it adds its instructions per
// cycle to the first count, and each cost's share of its cycles to the others.
inline constexpr const char* expected_ipc = "sampler.expected_ipc";
inline constexpr const char* issue_share = "sampler.issue";
inline constexpr const char* floor_share = "sampler.floor";
inline constexpr const char* branch_share = "sampler.branches";
inline constexpr const char* stream_share = "sampler.streams";
inline constexpr const char* scattered_share = "sampler.scattered";
inline constexpr const char* assist_share = "sampler.assists";

/// Returns the mean costs per instruction over the samples in these counts.
inline Stalls mean_stalls(const Counts& counts) {
  const auto mean = [&](const char* share) {
    return ratio_or_zero(count_or_zero(counts, share), count_or_zero(counts, expected_ipc));
  };
  return {mean(issue_share),  mean(floor_share),     mean(branch_share),
          mean(stream_share), mean(scattered_share), mean(assist_share)};
}

}  // namespace akin::detail::sampler
