#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/model/kernel.hpp>
#include <akin/model/light.hpp>

namespace akin::detail {

/// One kernel per name, in order of first appearance: the parts that are listed apart add up.
template <OnDemand = 0>
std::vector<Kernel> added_by_name(std::vector<Kernel> parts) {
  std::map<std::string, std::size_t> places;
  std::vector<Kernel> kernels;
  for (Kernel& part : parts) {
    const auto [place, is_new] = places.emplace(part.name, kernels.size());
    if (is_new) {
      kernels.push_back(std::move(part));
    } else {
      add_kernel(kernels[place->second], part);
    }
  }
  return kernels;
}

}  // namespace akin::detail
