// Finds a profile's runs and kernels from what a user has typed.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/model/lookup.hpp>

#include <akin/detail/profile/parts.hpp>
#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/profile/run.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/function_name.hpp>

namespace akin {

AKIN_API Labels labels_from(std::string_view text) { return detail::parse_labels(text); }

AKIN_API std::vector<std::string> full_kernel_names(const Profile& profile,
                                                    std::vector<std::string> names) {
  if (names.empty()) return names;
  const auto kernels = detail::repetitions_in(profile.runs());
  std::map<std::string, std::vector<std::string>> by_function;
  for (const auto& kernel : kernels)
    by_function[detail::function_name(kernel.first)].emplace_back(kernel.first);
  for (std::string& name : names) {
    const std::vector<std::string>& meant = by_function[name];
    if (meant.empty() || kernels.count(name) != 0) continue;
    if (meant.size() > 1)
      detail::fail("several kernels are called '{}'; give a whole name: {}", name,
                   detail::joined(meant, "; "));
    name = meant.front();
  }
  return names;
}

AKIN_API Kernel kernel_or_part(const Profile& profile, const std::string& name) {
  if (profile.contains(name)) return profile[name];
  std::vector<std::string> owners;
  for (const Kernel& kernel : profile.kernels()) {
    if (detail::find_part(kernel, name) != nullptr) owners.push_back(kernel.name);
  }
  if (owners.size() > 1)
    detail::fail("several kernels have a part named '{}': {}", name, detail::listed(owners));
  if (owners.empty()) return profile[full_kernel_names(profile, {name}).front()];
  return *detail::find_part(profile[owners.front()], name);
}

}  // namespace akin
