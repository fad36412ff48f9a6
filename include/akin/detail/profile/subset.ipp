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
