// Gives a list of kernels one entry for each name.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <numeric>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/profile/kernel.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// Returns the kernels' indices in order of their names.
inline std::vector<std::size_t> order_by_name(const std::vector<Kernel>& kernels) {
  std::vector<std::size_t> order(kernels.size());
  std::iota(order.begin(), order.end(), std::size_t{0});
  std::sort(order.begin(), order.end(),
            [&](std::size_t a, std::size_t b) { return kernels[a].name < kernels[b].name; });
  return order;
}

/// Returns a name that two of the kernels have, or null.
inline const std::string* repeated_name(const std::vector<Kernel>& kernels) {
  const std::vector<std::size_t> order = order_by_name(kernels);
  const auto first = std::adjacent_find(
      order.begin(), order.end(),
      [&](std::size_t a, std::size_t b) { return kernels[a].name == kernels[b].name; });
  return first != order.end() ? &kernels[*first].name : nullptr;
}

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
