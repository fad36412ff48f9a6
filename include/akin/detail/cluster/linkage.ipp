// Implements `linkage`, `cut` and `cut_at_height`.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <akin/analysis/linkage.hpp>

#include <akin/detail/cluster/linkage.hpp>

namespace akin::detail {

/// Throws unless each row merges two clusters that exist by then and are not merged yet.
inline void require_linkage(const Matrix& linkage) {
  if (linkage.cols() != 4) fail("a linkage has 4 columns, and not {}", linkage.cols());
  std::vector<bool> is_merged(2 * rows_of(linkage) + 1);
  for (Eigen::Index row = 0; row < linkage.rows(); ++row) {
    const auto made = static_cast<double>(linkage.rows() + 1 + row);
    for (const double part : {linkage(row, 0), linkage(row, 1)}) {
      const bool exists = is_finite(part) && part >= 0 && part < made;
      if (!exists || is_merged[static_cast<std::size_t>(part)]) {
        fail("row {} of the linkage merges {}, which is no cluster by then", row, part);
      }
      is_merged[static_cast<std::size_t>(part)] = true;
    }
  }
}

}  // namespace akin::detail

namespace akin {

AKIN_API Matrix linkage(const Matrix& points, ClusterMethod method, Metric metric,
                        const Effort& effort) {
  using namespace detail;
  if (method == ClusterMethod::kmeans) throw Error{"kmeans makes no hierarchy"};
  require_method_fits(method, metric, rows_of(points));
  require_numbers(points);
  return in_scipy_layout(merges_of(points, method, metric, effort));
}

AKIN_API RowLabels cut(const Matrix& linkage, std::size_t k) {
  using namespace detail;
  require_linkage(linkage);
  const std::size_t size = rows_of(linkage) + 1;
  if (k < 1 || k > size) fail("can't make {} clusters of {} kernels", k, size);
  // Going back from the last merge that is kept, each node passes its topmost ancestor to its
  // parts.
  RowLabels tops(2 * size - k);
  std::iota(tops.begin(), tops.end(), 0);
  for (std::size_t row = size - k; row-- > 0;) {
    for (const double part : {linkage(as_index(row), 0), linkage(as_index(row), 1)}) {
      tops[static_cast<std::size_t>(part)] = tops[size + row];
    }
  }
  tops.resize(size);
  return partition_of(std::move(tops)).labels;
}

AKIN_API RowLabels cut_at_height(const Matrix& linkage, double height) {
  detail::require_linkage(linkage);
  if (!detail::is_finite(height) || height < 0) detail::fail("{} is no height to cut at", height);
  Eigen::Index merges = 0;
  while (merges < linkage.rows() && linkage(merges, 2) <= height) ++merges;
  return cut(linkage, static_cast<std::size_t>(linkage.rows() + 1 - merges));
}

}  // namespace akin
