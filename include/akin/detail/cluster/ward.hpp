// Builds Ward's hierarchy, in memory that is linear in the number of points.
#pragma once

#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <akin/detail/cluster/centre_index.hpp>

namespace akin::detail {

/// The clusters of Ward's method, as `chain_merges` needs them. A cluster is only a centre and a
/// size, so no distances are stored.
class WardClusters {
 public:
  explicit WardClusters(Points points) : centres_{std::move(points)} { renew_index(); }

  std::optional<ChainLink> nearest(std::size_t cluster, double limit) {
    return index_.nearest(centres_, cluster, sizes_[cluster], limit);
  }

  void hide(std::size_t cluster) {
    is_hidden_[cluster] = true;
    index_.hide(cluster);
  }

  void merge(std::size_t kept, std::size_t gone) {
    sizes_[kept] += sizes_[gone];
    const double share = sizes_[gone] / sizes_[kept];
    sizes_[gone] = 0;
    for (Eigen::Index axis = 0; axis < centres_.cols(); ++axis) {
      double& centre = centres_(as_index(kept), axis);
      centre += share * (centres_(as_index(gone), axis) - centre);
    }
    is_hidden_[kept] = false;
    index_.show(centres_, kept, sizes_[kept]);
    --left_;
    // Merges leave holes in the index's blocks and make their boxes grow, so the index is rebuilt
    // whenever a quarter of its clusters are gone.
    if (4 * left_ < 3 * index_.size() && index_.size() > points_per_block) renew_index();
  }

 private:
  void renew_index() {
    std::vector<std::size_t> clusters;
    for (std::size_t i = 0; i < sizes_.size(); ++i) {
      if (sizes_[i] > 0) clusters.push_back(i);
    }
    index_ = {centres_, clusters};
    for (const std::size_t cluster : clusters) {
      if (!is_hidden_[cluster]) index_.show(centres_, cluster, sizes_[cluster]);
    }
  }

  Points centres_;
  std::size_t left_ = rows_of(centres_);  // The number of clusters that remain.
  std::vector<double> sizes_ = std::vector<double>(left_, 1);
  std::vector<bool> is_hidden_ = std::vector<bool>(left_);
  CentreIndex index_;
};

inline std::vector<Merge> ward_merges(const Points& points, const Effort& effort) {
  WardClusters clusters{points};
  std::vector<Merge> merges = chain_merges(clusters, rows_of(points), effort);
  // The index works with costs, and a cost is half the square of a height.
  for (Merge& merge : merges) merge.height = std::sqrt(2 * merge.height);
  return merges;
}

}  // namespace akin::detail
