// Implements `subset`.
#pragma once

#include <algorithm>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/model/ranks.hpp>
#include <akin/model/subset.hpp>

#include <akin/detail/profile/hotspots.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/support/arithmetic.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

/// Erases the entries whose member `name` is not in `wanted`.
template <class Entry>
void keep_wanted(std::vector<Entry>& entries, std::string Entry::*name,
                 const std::set<std::string_view>& wanted) {
  const auto unwanted = [&](const Entry& entry) { return wanted.count(entry.*name) == 0; };
  entries.erase(std::remove_if(entries.begin(), entries.end(), unwanted), entries.end());
}

/// Adds the time of the unwanted kernels to the time outside kernels, so that the wanted ones keep
/// their shares of the whole run.
inline void move_outside(Run& run, const std::set<std::string_view>& wanted) {
  if (!run.outside_scopes) return;
  OutsideScopes& outside = *run.outside_scopes;
  const double inside =
      std::max(outside.run_seconds - outside.seconds - outside.waiting_seconds, 0.0);
  double all_kernels = 0;
  for (const Kernel& kernel : run.kernels) all_kernels += kernel.seconds;
  HotspotSums spots;
  spots.add(outside.hotspots, outside.seconds);
  for (const Kernel& kernel : run.kernels) {
    if (wanted.count(kernel.name) != 0) continue;
    const double seconds = inside * ratio_or_zero(kernel.seconds, all_kernels);
    spots.add(kernel.hotspots, seconds);
    outside.seconds += seconds;
  }
  outside.hotspots = spots.hottest(outside.seconds);
  run.origin.metadata[subset_key] = "yes";
}

}  // namespace akin::detail

namespace akin {

AKIN_API Profile subset(const Profile& profile, const std::vector<std::string>& names) {
  std::set<std::string_view> wanted;
  std::set<std::string_view> known;
  for (const Run& run : profile.runs()) {
    for (const Kernel& kernel : run.kernels) known.insert(kernel.name);
  }
  for (const std::string& name : names) {
    if (known.count(name) == 0) {
      detail::fail("no kernel is named '{}'; {}", name,
                   detail::suggest(name, {known.begin(), known.end()}));
    }
    wanted.insert(name);
  }
  std::vector<Run> runs = profile.runs();
  for (Run& run : runs) {
    detail::move_outside(run, wanted);
    detail::keep_wanted(run.kernels, &Kernel::name, wanted);
    if (run.ranks == nullptr) continue;
    const auto ranks = std::make_shared<Ranks>(*run.ranks);
    detail::keep_wanted(ranks->kernels, &KernelBalance::kernel, wanted);
    detail::keep_wanted(ranks->unlike, &UnlikeRank::kernel, wanted);
    run.ranks = ranks;
  }
  return Profile{std::move(runs)};
}

}  // namespace akin
