// Splits points into any number of clusters, by any method, whatever order the points come in.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <utility>
#include <vector>

#include <akin/analysis/cluster.hpp>
#include <akin/analysis/linkage.hpp>
#include <akin/detail/cluster/chain.hpp>
#include <akin/detail/cluster/kmeans.hpp>
#include <akin/detail/cluster/linkage.hpp>

namespace akin::detail {

/// Returns the row numbers in lexicographic order of the rows. Clustering in this order makes ties
/// and random starts independent of the order in which the points came.
inline std::vector<std::size_t> rows_by_value(const Points& points) {
  std::vector<std::size_t> rows(rows_of(points));
  std::iota(rows.begin(), rows.end(), 0);
  std::stable_sort(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) {
    for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
      const double gap = points(as_index(a), axis) - points(as_index(b), axis);
      if (gap != 0) return gap < 0;
    }
    return false;
  });
  return rows;
}

/// Builds the hierarchy once, so that it can be cut at several numbers of clusters. k-means has no
/// hierarchy, and runs anew for each number.
class Partitioner {
 public:
  Partitioner(const Points& points, const ClusterOptions& options)
      : options_{options}, order_{rows_by_value(points)}, sorted_{rows_at(points, order_)} {
    if (options.method == ClusterMethod::kmeans) return;
    std::vector<Merge> merges = merges_of(sorted_, options.method, options.metric, options);
    for (Merge& merge : merges) merge = {order_[merge.a], order_[merge.b], merge.height};
    linkage_ = in_scipy_layout(std::move(merges));
  }

  /// Returns the hierarchy, which has no rows for k-means.
  [[nodiscard]] const Matrix& linkage() const { return linkage_; }
  [[nodiscard]] const Points& sorted_points() const { return sorted_; }

  [[nodiscard]] Partition split(std::size_t k, const Effort& effort = {}) const {
    if (k == 1) return one_cluster(sorted_);
    if (options_.method != ClusterMethod::kmeans) return {k, cut(linkage_, k)};
    const Partition sorted = kmeans_partition(sorted_, k, {effort, options_.starts, options_.seed});
    RowLabels labels(order_.size());
    for (std::size_t i = 0; i < labels.size(); ++i) labels[order_[i]] = sorted.labels[i];
    return partition_of(std::move(labels));
  }

 private:
  const ClusterOptions& options_;
  std::vector<std::size_t> order_;  // The original number of each row of `sorted_`.
  Points sorted_;
  Matrix linkage_{0, 4};
};

}  // namespace akin::detail
