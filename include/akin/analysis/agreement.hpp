// How far two clusterings agree.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>

namespace akin {

struct Agreement {
  double adjusted_rand_index = 0;
  std::size_t shared = 0;  ///< The number of kernels that are in both, and that the index is of.
  std::vector<std::string> only_first;
  std::vector<std::string> only_second;
};

/// 1 for the same clusters under any numbers, and about 0 for no more agreement than chance gives.
[[nodiscard]] AKIN_API double adjusted_rand_index(const std::vector<std::size_t>& first,
                                                  const std::vector<std::size_t>& second);

/// Of the `labels` of two clusterings, over the kernels that both have.
[[nodiscard]] AKIN_API Agreement agreement(const std::map<std::string, std::size_t>& first,
                                           const std::map<std::string, std::size_t>& second);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/agreement.ipp>
#endif
