// Ward's hierarchical clustering, in quadratic time and linear memory.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <akin/analysis/points.hpp>

namespace akin::detail {

/// Joins the cluster of point `a` to that of point `b`.
struct Merge {
  Index a;
  Index b;
  double height;
};

/// The nearest-neighbour chain: step to the nearest cluster until two are each other's nearest, and
/// merge those. Clusters in the chain are left out of the search, so rounding can't close a loop.
class WardChain {
 public:
  explicit WardChain(const Points& points)
      : centres_{points}, sizes_(points.rows()), members_(points.rows()), costs_(points.rows()) {
    for (; free_ < points.rows(); ++free_) {
      sizes_[free_] = 1;
      members_[free_] = free_;
    }
  }

  /// The next merge. Two or more clusters must be left.
  Merge next() {
    if (link_costs_.empty()) extend(0, 0);
    while (free_ > 0) {
      const Index nearest = nearest_free();
      if (link_costs_.size() > 1 && link_costs_.back() <= costs_[nearest]) break;
      extend(nearest, costs_[nearest]);
    }
    return merge_tip();
  }

 private:
  // The free clusters fill the first rows. The chain grows down from the last row to its tip.
  [[nodiscard]] Index tip() const {
    return centres_.rows() - static_cast<Index>(link_costs_.size());
  }

  Index nearest_free() {
    squared_distances(centres_, centres_, tip(), costs_.head(free_));
    const double size = sizes_[tip()];
    costs_.head(free_) *= 2 * size * sizes_.head(free_) / (size + sizes_.head(free_));
    return std::min_element(costs_.data(), costs_.data() + free_) - costs_.data();
  }

  void extend(Index row, double cost) {
    link_costs_.push_back(cost);
    swap_rows(row, --free_);
    swap_rows(free_, tip());
  }

  Merge merge_tip() {
    const Index a = tip();
    const Index b = a + 1;
    const Merge merge{members_[a], members_[b], std::sqrt(link_costs_.back())};
    sizes_[a] += sizes_[b];
    for (Index axis = 0; axis < centres_.cols(); ++axis) {
      centres_(a, axis) += sizes_[b] / sizes_[a] * (centres_(b, axis) - centres_(a, axis));
    }
    link_costs_.pop_back();
    link_costs_.pop_back();
    swap_rows(a, free_++);
    return merge;
  }

  void swap_rows(Index a, Index b) {
    for (Index axis = 0; axis < centres_.cols(); ++axis) {
      std::swap(centres_(a, axis), centres_(b, axis));
    }
    std::swap(sizes_[a], sizes_[b]);
    std::swap(members_[a], members_[b]);
  }

  Points centres_;
  Eigen::ArrayXd sizes_;
  Indices members_;                 // one point of each cluster
  Eigen::ArrayXd costs_;            // the squared height of merging each free cluster with the tip
  std::vector<double> link_costs_;  // the same for each cluster in the chain and the one before it
  Index free_ = 0;
};

/// All merges, lowest first, at the heights that SciPy's `linkage(method="ward")` gives.
inline std::vector<Merge> ward_merges(const Points& points) {
  WardChain chain{points};
  std::vector<Merge> merges;
  for (Index left = points.rows(); left > 1; --left) merges.push_back(chain.next());
  std::stable_sort(merges.begin(), merges.end(),
                   [](const Merge& a, const Merge& b) { return a.height < b.height; });
  return merges;
}

/// The clusters that there are before the last `k - 1` merges.
inline Partition cut(const std::vector<Merge>& merges, Index k) {
  const Index size = static_cast<Index>(merges.size()) + 1;
  Indices parents(size);
  for (Index i = 0; i < size; ++i) parents[i] = i;
  const auto root = [&](Index i) {
    while (parents[i] != i) i = parents[i] = parents[parents[i]];
    return i;
  };
  for (auto merge = merges.begin(); merge != merges.end() - (k - 1); ++merge) {
    parents[root(merge->a)] = root(merge->b);
  }
  Partition partition{k, Indices(size)};
  for (Index i = 0; i < size; ++i) partition.labels[i] = root(i);
  renumber(partition);
  return partition;
}

}  // namespace akin::detail
