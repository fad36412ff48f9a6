// The times from which a run with scopes gets its `OutsideScopes`.
#pragma once

#include <algorithm>
#include <vector>

#include <akin/detail/profile/hotspots.hpp>
#include <akin/model/hotspot.hpp>

namespace akin::detail::sampler {

struct OutsideTimes {
  /// A kernel's time is elapsed time. So that its share fits that time, the run is lengthened by as
  /// much as the kernels have slept.
  void include_kernels(double seconds) {
    run = std::max(run, sampled + before_first_scope + not_sampled + waiting + seconds);
  }

  [[nodiscard]] OutsideScopes without_hotspots() const {
    return {sampled + before_first_scope + not_sampled, waiting, run, {}};
  }

  /// `of_samples` are the hot spots of the `sampled` time, as shares of that.
  [[nodiscard]] OutsideScopes with_hotspots(const std::vector<Hotspot>& of_samples) const {
    OutsideScopes outside = without_hotspots();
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
  double run = 0;
};

}  // namespace akin::detail::sampler
