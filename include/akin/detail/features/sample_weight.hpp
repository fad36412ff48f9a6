// Estimates how far the sampler lowered its rate in a profile's runs.
#pragma once

#include <algorithm>

#include <akin/detail/features/sample_split.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

inline double rank_count_of(const Run& run) {
  const double ranks = parse_number<double>(metadata_value(run, ranks_key)).value_or(1);
  return ranks > 1 ? ranks : 1;
}

/// Returns how many samples at the usual rate one sample may stand for, since the sampler lowers
/// its rate in a long run. This is estimated from the CPU time, as the profile has only the
/// weighted sums.
inline double most_sample_weight(const Profile& profile) {
  constexpr double seconds_per_step = 2.5;
  constexpr double slowest = 6;
  double longest = 0;  // The most CPU time per rank in any run.
  for (const Run& run : profile.runs()) {
    double seconds = 0;
    for (const Kernel& kernel : run.kernels) seconds += SampleSplit{kernel}.cpu_seconds;
    longest = std::max(longest, seconds / rank_count_of(run));
  }
  return std::clamp(longest / seconds_per_step, 1.0, slowest);
}

}  // namespace akin::detail
