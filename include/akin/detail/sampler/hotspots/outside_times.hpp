// The times from which a run with scopes gets its `OutsideScopes`.
//
// A kernel's time is that of the threads that open its scope, so an OpenMP team counts once. The
// time outside scopes is counted in the same way, or serial code would look small beside a team's.
#pragma once

#include <vector>

#include <akin/detail/profile/hotspots.hpp>
#include <akin/model/hotspot.hpp>

namespace akin::detail::sampler {

struct OutsideTimes {
  /// `kernel_seconds` is the sum of the kernels' times.
  [[nodiscard]] OutsideScopes without_hotspots(double kernel_seconds) const {
    const double seconds = sampled + before_first_scope + not_sampled;
    return {seconds, waiting, seconds + waiting + kernel_seconds, {}};
  }

  /// `of_samples` are the hot spots of the `sampled` time, as shares of that.
  [[nodiscard]] OutsideScopes with_hotspots(double kernel_seconds,
                                            const std::vector<Hotspot>& of_samples) const {
    OutsideScopes outside = without_hotspots(kernel_seconds);
    HotspotSums sums;
    sums.add(of_samples, sampled);
    sums.add({"(before the first scope)", {}, 0, 1}, before_first_scope);
    sums.add({not_sampled_name, {}, 0, 1}, not_sampled);
    outside.hotspots = sums.hottest(outside.seconds);
    return outside;
  }

  // These three are work outside scopes. Only the first has samples.
  double sampled = 0;
  double before_first_scope = 0;
  double not_sampled = 0;
  double waiting = 0;
};

}  // namespace akin::detail::sampler
