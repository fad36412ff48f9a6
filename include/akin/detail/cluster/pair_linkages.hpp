// Single, average and complete linkage, which work from the distances between pairs of points.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <vector>

#include <akin/detail/cluster/chain.hpp>
#include <akin/detail/numeric/metric_space.hpp>

namespace akin::detail {

/// Returns the merges of single linkage. They are the edges of a minimum spanning tree, which
/// Prim's algorithm finds.
inline std::vector<Merge> single_merges(MetricSpace space, const Effort& effort) {
  // Each point that isn't in the tree yet, with its shortest edge into the tree.
  std::vector<Merge> outside;
  for (std::size_t i = 1; i < space.size(); ++i) outside.push_back({i, 0, huge_distance});
  std::vector<double> distances(space.size());
  std::vector<Merge> merges;
  for (std::size_t added = 0; !outside.empty(); added = merges.back().a) {
    space.copy_distances(added, 0, distances.data());
    auto nearest = outside.begin();
    for (auto way = outside.begin(); way != outside.end(); ++way) {
      if (distances[way->a] < way->height) *way = {way->a, added, distances[way->a]};
      if (way->height < nearest->height) nearest = way;
    }
    merges.push_back(*nearest);
    *nearest = outside.back();
    outside.pop_back();
    report_progress(effort, "merging", merges.size(), space.size());
  }
  return merges;
}

/// The distances between this many points take 1 GiB.
inline constexpr std::size_t most_points_with_stored_distances = 16'384;

/// The clusters of average or complete linkage, as `chain_merges` needs them. It stores the
/// distance between every pair of clusters.
class StoredClusters {
 public:
  StoredClusters(MetricSpace space, bool averages, const Effort& effort)
      : averages_{averages},
        sizes_(space.size(), 1),
        is_hidden_(space.size()),
        left_(space.size()),
        distances_(space.size() * (space.size() - 1) / 2) {
    std::iota(left_.begin(), left_.end(), 0);
    for (std::size_t i = 0; i + 1 < space.size(); ++i) {
      space.copy_distances(i, i + 1, &between(i, i + 1));
      report_progress(effort, "distances", i, space.size());
    }
  }

  std::optional<ChainLink> nearest(std::size_t cluster, double limit) {
    ChainLink best{cluster, limit};
    for (const std::size_t other : left_) {
      if (is_hidden_[other] || between(cluster, other) >= best.cost) continue;
      best = {other, between(cluster, other)};
    }
    return best.cluster != cluster ? std::optional{best} : std::nullopt;
  }

  void hide(std::size_t cluster) { is_hidden_[cluster] = true; }

  void merge(std::size_t kept, std::size_t gone) {
    left_.erase(std::lower_bound(left_.begin(), left_.end(), gone));
    sizes_[kept] += sizes_[gone];
    const double share = sizes_[gone] / sizes_[kept];
    for (const std::size_t other : left_) {
      if (other == kept) continue;
      double& distance = between(kept, other);
      const double from_gone = between(gone, other);
      distance =
          averages_ ? distance + share * (from_gone - distance) : std::max(distance, from_gone);
    }
    is_hidden_[kept] = false;
  }

 private:
  /// The distances are stored as the upper triangle of their matrix, row by row.
  double& between(std::size_t a, std::size_t b) {
    const auto [low, high] = std::minmax(a, b);
    const std::size_t row_start = low * (2 * sizes_.size() - low - 1) / 2;
    return distances_[row_start + high - low - 1];
  }

  bool averages_;  // True for average linkage, and false for complete linkage.
  std::vector<double> sizes_;
  std::vector<bool> is_hidden_;
  std::vector<std::size_t> left_;  // The clusters that remain, in ascending order.
  std::vector<double> distances_;
};

}  // namespace akin::detail
