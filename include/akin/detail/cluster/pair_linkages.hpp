// The hierarchies that go by the distances between pairs of points.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <vector>

#include <akin/detail/cluster/chain.hpp>
#include <akin/detail/numeric/space.hpp>

namespace akin::detail {

/// Single linkage has the edges of a minimum spanning tree, which Prim's method finds.
inline std::vector<Merge> single_merges(Space space, const Effort& effort) {
  std::vector<Merge> outside;  // each point that isn't in the tree yet, with its shortest way in
  for (std::size_t i = 1; i < space.size(); ++i) outside.push_back({i, 0, far_away});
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

/// Their distances take 1 GiB.
inline constexpr std::size_t most_points_with_stored_distances = 16'384;

/// For average and complete linkage, which keep the distance between each two clusters.
class StoredClusters {
 public:
  StoredClusters(Space space, bool averages, const Effort& effort)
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
  double& between(std::size_t a, std::size_t b) {
    const auto [low, high] = std::minmax(a, b);
    return distances_[low * (2 * sizes_.size() - low - 1) / 2 + high - low - 1];
  }

  bool averages_;
  std::vector<double> sizes_;
  std::vector<bool> is_hidden_;
  std::vector<std::size_t> left_;
  std::vector<double> distances_;
};

}  // namespace akin::detail
