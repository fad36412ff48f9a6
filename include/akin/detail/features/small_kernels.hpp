// Recognises the functions and loops that are kernels in one run, and too small in the next.
#pragma once

#include <algorithm>

#include <akin/detail/features/sample_weight.hpp>
#include <akin/detail/profile/whole_run.hpp>

namespace akin::detail {

/// Returns about how many samples a whole run of one rank has. Each rank chooses its own kernels.
inline double samples_of_one_rank(const Profile& profile) {
  double samples = 0;
  for (const Run& run : profile.runs()) {
    for (const Kernel& kernel : run.kernels)
      samples += SampleSplit{kernel}.all() / rank_count_of(run);
  }
  return ratio_or_zero(samples, static_cast<double>(profile.runs().size()) *
                                    most_sample_weight(profile) * WholeRun{profile}.kernels_share);
}

/// Returns the largest share at which a kernel of `having` may be absent from `lacking` by chance.
/// A function is a kernel from 12 samples and 0.5% of the time on, and noise seldom triples either.
inline double largest_share_of_chance(const Profile& having, const Profile& lacking) {
  constexpr double margin = 3;
  constexpr double least_share_of_kernel = 0.005;
  if (!is_unmodified(having.runs()) || !is_unmodified(lacking.runs())) return 0;
  const double samples = std::min(samples_of_one_rank(having), samples_of_one_rank(lacking));
  // A function that was too small there is part of the time outside its kernels, where chance may
  // have left it a few samples short.
  constexpr double few_samples = 3;
  const double by_samples =
      std::min(ratio_or_zero(least_work_samples, samples),
               WholeRun{lacking}.outside_share + ratio_or_zero(few_samples, samples));
  return margin * std::max(least_share_of_kernel, by_samples);
}

}  // namespace akin::detail
