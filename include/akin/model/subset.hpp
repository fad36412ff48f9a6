#pragma once

#include <algorithm>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/model/profile.hpp>

namespace akin {

/// The profile with only the named kernels. Throws for an unknown name, and suggests close ones.
[[nodiscard]] inline Profile subset(const Profile& profile, const std::vector<std::string>& names) {
  std::set<std::string_view> wanted;
  for (const std::string& name : names) wanted.insert(profile[name].name);
  const auto unwanted = [&](const Kernel& kernel) { return wanted.count(kernel.name) == 0; };
  std::vector<Run> runs = profile.runs();
  for (Run& run : runs) {
    run.kernels.erase(std::remove_if(run.kernels.begin(), run.kernels.end(), unwanted),
                      run.kernels.end());
  }
  return Profile{std::move(runs)};
}

}  // namespace akin
