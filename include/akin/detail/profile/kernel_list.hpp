// Gives a list of kernels one entry for each name.
#pragma once

#include <cstddef>
#include <map>
#include <string_view>
#include <vector>

#include <akin/detail/profile/kernel.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// Adds up the parts that have the same name. The result is in order of first appearance.
inline std::vector<Kernel> added_by_name(const std::vector<Kernel>& parts) {
  std::map<std::string_view, std::size_t> places;
  std::vector<Kernel> kernels;
  for (const Kernel& part : parts) {
    const auto [place, is_new] = places.emplace(part.name, kernels.size());
    if (is_new) kernels.emplace_back().name = part.name;
    add_kernel(kernels[place->second], part);
  }
  return kernels;
}

}  // namespace akin::detail
