// A spatial index of cluster centres. It finds the cluster that is cheapest to merge with by Ward's
// criterion, without visiting most of the clusters.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <akin/detail/cluster/chain.hpp>
#include <akin/detail/numeric/point_blocks.hpp>

namespace akin::detail {

/// Orders row numbers so that nearby points fall into the same block, as in the leaves of a k-d
/// tree. It splits recursively along the axis with the largest variance.
template <class Rows>
void sort_into_blocks(const Points& points, Rows first, Rows last) {
  const auto size = static_cast<std::size_t>(last - first);
  if (size <= points_per_block) return;
  const double* widest = nullptr;
  double most = -1;
  for (Eigen::Index axis = 0; axis < points.cols(); ++axis) {
    const double* column = &points.coeffRef(0, axis);
    double sum = 0;
    double squares = 0;
    for (Rows row = first; row != last; ++row) {
      const double gap = column[*row] - column[*first];
      sum += gap;
      squares += gap * gap;
    }
    const double spread = squares - sum * sum / static_cast<double>(size);
    if (widest == nullptr || spread > most) {
      widest = column;
      most = spread;
    }
  }
  const Rows middle = first + as_index(blocks_for(size) / 2 * points_per_block);
  std::nth_element(first, middle, last,
                   [=](std::size_t a, std::size_t b) { return widest[a] < widest[b]; });
  sort_into_blocks(points, first, middle);
  sort_into_blocks(points, middle, last);
}

/// The cost of a merge is the squared distance between the two centres, divided by the sum of the
/// inverses of the two sizes. That is half the square of the merge's height.
///
/// The centres are stored in blocks. Each block has a bounding box, which gives a lower bound on
/// the cost of all its clusters, so a search can skip most blocks. The boxes are stored in blocks
/// too, called groups, so that their bounds are also computed with vector instructions.
class CentreIndex {
 public:
  CentreIndex() = default;

  /// Gives each of the clusters a slot. All start hidden from searches, until `show` is called.
  CentreIndex(const Points& centres, std::vector<std::size_t> clusters)
      : clusters_{std::move(clusters)},
        slots_(rows_of(centres)),
        centres_{clusters_.size(), axes_of(centres)},
        inverse_sizes_(centres_.count()),
        penalties_(centres_.count()),
        lows_{centres_.count(), axes_of(centres)},
        highs_{lows_},
        most_inverse_sizes_(lows_.count()),
        from_(axes_of(centres)) {
    sort_into_blocks(centres, clusters_.begin(), clusters_.end());
    for (BlockValues& buffer : penalties_) buffer.fill(huge_distance);
    for (std::size_t slot = 0; slot < clusters_.size(); ++slot) {
      slots_[clusters_[slot]] = slot;
      if (slot % points_per_block != 0) continue;
      // Each box starts as the first centre of its block, and grows in `show`.
      const std::size_t box = slot / points_per_block;
      for (std::size_t axis = 0; axis < from_.size(); ++axis) {
        const double value = centres(as_index(clusters_[slot]), as_index(axis));
        lows_.at(box, axis) = value;
        highs_.at(box, axis) = value;
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return clusters_.size(); }

  void hide(std::size_t cluster) { entry(penalties_, slots_[cluster]) = huge_distance; }

  /// Stores a cluster's current centre and size, and lets searches find it.
  void show(const Points& centres, std::size_t cluster, double size) {
    const std::size_t slot = slots_[cluster];
    const std::size_t box = slot / points_per_block;
    for (std::size_t axis = 0; axis < from_.size(); ++axis) {
      const double value = centres(as_index(cluster), as_index(axis));
      centres_.at(slot, axis) = value;
      lows_.at(box, axis) = std::min(lows_.at(box, axis), value);
      highs_.at(box, axis) = std::max(highs_.at(box, axis), value);
    }
    entry(penalties_, slot) = 0;
    entry(inverse_sizes_, slot) = 1 / size;
    entry(most_inverse_sizes_, box) = std::max(entry(most_inverse_sizes_, box), 1 / size);
  }

  /// Returns the visible cluster that is cheapest to merge with `cluster`, if it costs less than
  /// `limit`.
  std::optional<ChainLink> nearest(const Points& centres, std::size_t cluster, double size,
                                   double limit) {
    for (std::size_t axis = 0; axis < from_.size(); ++axis) {
      from_[axis] = centres(as_index(cluster), as_index(axis));
    }
    ChainLink best{cluster, limit};
    with_widest_vectors(
        [&](auto width) { search(width, slots_[cluster] / points_per_block, 1 / size, best); });
    return best.cluster != cluster ? std::optional{best} : std::nullopt;
  }

 private:
  static double& entry(std::vector<BlockValues>& buffers, std::size_t i) {
    return buffers[i / points_per_block][i % points_per_block];
  }

  /// Starts at the cluster's own block, `home`. A cheap neighbour is most likely there, and its
  /// cost rules out most of the other boxes.
  template <class Width>
  [[gnu::always_inline]] void search(Width width, std::size_t home, double inverse_size,
                                     ChainLink& best) const {
    for (std::size_t step = 0; step < lows_.count(); ++step) {
      const std::size_t group = (home / points_per_block + step) % lows_.count();
      Pack<Width> costs = least_costs(width, group, inverse_size);
      if (costs.least() >= best.cost) continue;
      BlockValues bounds;
      costs.store(bounds);
      for (std::size_t turn = 0; turn < points_per_block; ++turn) {
        // This visits `home` first, and then the blocks next to it in the k-d order.
        const std::size_t i = turn ^ (home % points_per_block);
        if (bounds[i] < best.cost && i < lows_.size_of(group)) {
          search_block(width, group * points_per_block + i, inverse_size, best);
        }
      }
    }
  }

  /// Returns the lower bound on the cost for each box of a group.
  template <class Width>
  [[nodiscard, gnu::always_inline]] Pack<Width> least_costs(Width /*width*/, std::size_t group,
                                                            double inverse_size) const {
    using Values = Pack<Width>;
    Values costs{0.0};
    for (std::size_t axis = 0; axis < from_.size(); ++axis) {
      const Values from{from_[axis]};
      Values nearest{lows_.block(group)[axis]};
      nearest.keep_greater(from).keep_lesser(Values{highs_.block(group)[axis]});
      costs.add_square_of(nearest.subtract(from));
    }
    return costs.divide(Values{most_inverse_sizes_[group]}.add(Values{inverse_size}));
  }

  template <class Width>
  [[gnu::always_inline]] void search_block(Width width, std::size_t block, double inverse_size,
                                           ChainLink& best) const {
    using Values = Pack<Width>;
    Values costs = centres_.squares(width, block, from_.data());
    costs.divide(Values{inverse_sizes_[block]}.add(Values{inverse_size}));
    if (costs.add(Values{penalties_[block]}).least() >= best.cost) return;
    BlockValues buffer;
    costs.store(buffer);
    for (std::size_t i = 0; i < points_per_block; ++i) {
      if (buffer[i] < best.cost) best = {clusters_[block * points_per_block + i], buffer[i]};
    }
  }

  std::vector<std::size_t> clusters_;  // The cluster in each slot.
  std::vector<std::size_t> slots_;     // The slot of each cluster.
  PointBlocks centres_;
  std::vector<BlockValues> inverse_sizes_;
  // Added to each cost: huge for a hidden cluster, and otherwise zero.
  std::vector<BlockValues> penalties_;
  PointBlocks lows_;                             // The lower corner of each block's bounding box.
  PointBlocks highs_;                            // The upper corner.
  std::vector<BlockValues> most_inverse_sizes_;  // The largest inverse size in each block.
  std::vector<double> from_;  // The centre from which the current search measures.
};

}  // namespace akin::detail
