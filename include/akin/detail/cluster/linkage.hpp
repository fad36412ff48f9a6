// Runs any of the hierarchical methods, and lays out its merges as SciPy does.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cstddef>
#include <numeric>
#include <vector>

#include <akin/analysis/linkage.hpp>
#include <akin/detail/cluster/pair_linkages.hpp>
#include <akin/detail/cluster/ward.hpp>

namespace akin::detail {

/// Throws if the method doesn't take this metric or this many points.
inline void require_method_fits(ClusterMethod method, Metric metric, std::size_t size) {
  const bool has_centres = method == ClusterMethod::ward || method == ClusterMethod::kmeans;
  if (has_centres && metric != Metric::euclidean) {
    throw Error{"ward and kmeans are Euclidean; with this metric, use average, complete or single"};
  }
  if (has_centres || method == ClusterMethod::single) return;
  if (size <= most_points_with_stored_distances) return;
  fail(
      "average and complete linkage store all distances, and take up to {} kernels, not {}; ward, "
      "single and kmeans have no limit",
      most_points_with_stored_distances, size);
}

inline std::vector<Merge> merges_of(const Points& points, ClusterMethod method, Metric metric,
                                    const Effort& effort) {
  if (method == ClusterMethod::ward) return ward_merges(points, effort);
  if (method == ClusterMethod::single) return single_merges({points, metric}, effort);
  StoredClusters clusters{{points, metric}, method == ClusterMethod::average, effort};
  return chain_merges(clusters, rows_of(points), effort);
}

/// Sorts the merges by height, and numbers their clusters as SciPy does. A `Merge` names each
/// cluster by one of its points, so a union-find structure tracks which cluster holds that point.
inline Matrix in_scipy_layout(std::vector<Merge> merges) {
  std::stable_sort(merges.begin(), merges.end(),
                   [](const Merge& a, const Merge& b) { return a.height < b.height; });
  std::vector<std::size_t> parents(2 * merges.size() + 1);
  std::iota(parents.begin(), parents.end(), 0);
  std::vector<double> sizes(parents.size(), 1);
  const auto root = [&](std::size_t i) {
    while (parents[i] != i) {
      parents[i] = parents[parents[i]];  // Halves the path for later searches.
      i = parents[i];
    }
    return i;
  };
  Matrix rows(as_index(merges.size()), 4);
  for (std::size_t i = 0; i < merges.size(); ++i) {
    const std::size_t a = root(merges[i].a);
    const std::size_t b = root(merges[i].b);
    const std::size_t both = merges.size() + 1 + i;
    parents[a] = both;
    parents[b] = both;
    sizes[both] = sizes[a] + sizes[b];
    rows(as_index(i), 0) = static_cast<double>(std::min(a, b));
    rows(as_index(i), 1) = static_cast<double>(std::max(a, b));
    rows(as_index(i), 2) = merges[i].height;
    rows(as_index(i), 3) = sizes[both];
  }
  return rows;
}

}  // namespace akin::detail
