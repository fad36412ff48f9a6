// Measures how far two clusterings agree, by the adjusted Rand index.
#pragma once

#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>

namespace akin {

/// The result of `agreement`.
struct Agreement {
  double adjusted_rand_index = 0;  ///< The index, over the kernels that are in both clusterings.
  std::size_t shared = 0;          ///< The number of kernels that are in both clusterings.
  std::vector<std::string> only_first;   ///< The kernels that only the first clustering has.
  std::vector<std::string> only_second;  ///< The kernels that only the second clustering has.
};

/// Returns the adjusted Rand index of two lists of cluster labels for the same points. It is 1 if
/// they give the same clusters, however those are numbered, and about 0 if they agree no more than
/// by chance. Throws `Error` if the lists differ in length.
[[nodiscard]] AKIN_API double adjusted_rand_index(const std::vector<std::size_t>& first,
                                                  const std::vector<std::size_t>& second);

/// Compares the `Clustering::labels` of two clusterings, over the kernels that both have. Throws
/// `Error` if they have fewer than two kernels in common.
[[nodiscard]] AKIN_API Agreement agreement(const std::map<std::string, std::size_t>& first,
                                           const std::map<std::string, std::size_t>& second);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/agreement.ipp>
#endif
