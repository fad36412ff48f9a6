// Resolves the short names by which a user may select GPU kernels.
#pragma once

#include <map>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/function_name.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// Replaces each name of a function by the full name of its kernel. A GPU kernel's full name may
/// fill several lines, so users may give the function's alone. Throws if that is ambiguous.
inline std::vector<std::string> full_kernel_names(const Profile& profile,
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
