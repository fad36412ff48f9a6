#pragma once

#include <algorithm>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/function_name.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

template <class Entry>
void keep_wanted(std::vector<Entry>& entries, std::string Entry::*name,
                 const std::set<std::string_view>& wanted) {
  const auto unwanted = [&](const Entry& entry) { return wanted.count(entry.*name) == 0; };
  entries.erase(std::remove_if(entries.begin(), entries.end(), unwanted), entries.end());
}

/// A GPU kernel's whole name may fill several lines, so that of its function will do.
inline std::vector<std::string> whole_names(const Profile& profile,
                                            std::vector<std::string> names) {
  if (names.empty()) return names;
  const auto kernels = repetitions_in(profile.runs());
  std::map<std::string, std::vector<std::string>> by_function;
  for (const auto& kernel : kernels)
    by_function[function_name(kernel.first)].emplace_back(kernel.first);
  for (std::string& name : names) {
    const std::vector<std::string>& meant = by_function[name];
    if (meant.empty() || kernels.count(name) != 0) continue;
    if (meant.size() > 1)
      fail("several kernels are called '{}'; give a whole name: {}", name, joined(meant, "; "));
    name = meant.front();
  }
  return names;
}

}  // namespace akin::detail
