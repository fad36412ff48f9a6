// Finds the cluster that is cheapest to join by Ward's criterion, without looking at most of them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <optional>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/cluster/chain.hpp>
#include <akin/detail/numeric/blocks.hpp>

namespace akin::detail {

/// Puts points that are near each other into the same block, as the leaves of a k-d tree do.
template <class Rows>
void sort_into_blocks(const Points& points, Rows first, Rows last) {
  const auto size = static_cast<std::size_t>(last - first);
  if (size <= line_size) return;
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
    if (widest == nullptr || spread > most) std::tie(widest, most) = std::pair{column, spread};
  }
  const Rows middle = first + as_index(blocks_for(size) / 2 * line_size);
  std::nth_element(first, middle, last,
                   [=](std::size_t a, std::size_t b) { return widest[a] < widest[b]; });
  sort_into_blocks(points, first, middle);
  sort_into_blocks(points, middle, last);
}

/// Half the square of a merge's height is the squared distance of the centres, over the sum of the
/// sizes' inverses. A box around each block of centres gives a least such cost for all in it.
class CentreIndex {
 public:
  CentreIndex() = default;

  /// All of the clusters are hidden, until they are shown.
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
    for (Line& line : penalties_) line.fill(far_away);
    for (std::size_t slot = 0; slot < clusters_.size(); ++slot) {
      slots_[clusters_[slot]] = slot;
      for (std::size_t axis = 0; axis < from_.size() && slot % line_size == 0; ++axis) {
        lows_.at(slot / line_size, axis) = highs_.at(slot / line_size, axis) =
            centres(as_index(clusters_[slot]), as_index(axis));
      }
    }
  }

  [[nodiscard]] std::size_t size() const { return clusters_.size(); }

  void hide(std::size_t cluster) { entry(penalties_, slots_[cluster]) = far_away; }

  void show(const Points& centres, std::size_t cluster, double size) {
    const std::size_t slot = slots_[cluster];
    const std::size_t box = slot / line_size;
    for (std::size_t axis = 0; axis < from_.size(); ++axis) {
      const double value = centres_.at(slot, axis) = centres(as_index(cluster), as_index(axis));
      lows_.at(box, axis) = std::min(lows_.at(box, axis), value);
      highs_.at(box, axis) = std::max(highs_.at(box, axis), value);
    }
    entry(penalties_, slot) = 0;
    entry(inverse_sizes_, slot) = 1 / size;
    entry(most_inverse_sizes_, box) = std::max(entry(most_inverse_sizes_, box), 1 / size);
  }

  /// None, unless one costs less than `limit`.
  std::optional<ChainLink> nearest(const Points& centres, std::size_t cluster, double size,
                                   double limit) {
    for (std::size_t axis = 0; axis < from_.size(); ++axis) {
      from_[axis] = centres(as_index(cluster), as_index(axis));
    }
    ChainLink best{cluster, limit};
    with_widest_vectors(
        [&](auto width) { search(width, slots_[cluster] / line_size, 1 / size, best); });
    return best.cluster != cluster ? std::optional{best} : std::nullopt;
  }

 private:
  static double& entry(std::vector<Line>& lines, std::size_t i) {
    return lines[i / line_size][i % line_size];
  }

  /// Begins at home, where the cost falls soonest and rules out most of the other boxes.
  template <class Width>
  [[gnu::always_inline]] void search(Width width, std::size_t home, double inverse_size,
                                     ChainLink& best) const {
    for (std::size_t step = 0; step < lows_.count(); ++step) {
      const std::size_t group = (home / line_size + step) % lows_.count();
      Pack<Width> costs = least_costs(width, group, inverse_size);
      if (costs.least() >= best.cost) continue;
      Line bounds;
      costs.store(bounds);
      for (std::size_t turn = 0; turn < line_size; ++turn) {
        const std::size_t i = turn ^ (home % line_size);
        if (bounds[i] < best.cost && i < lows_.size_of(group)) {
          search_block(width, group * line_size + i, inverse_size, best);
        }
      }
    }
  }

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
    Line line;
    costs.store(line);
    for (std::size_t i = 0; i < line_size; ++i) {
      if (line[i] < best.cost) best = {clusters_[block * line_size + i], line[i]};
    }
  }

  std::vector<std::size_t> clusters_;  // by slot
  std::vector<std::size_t> slots_;     // by cluster
  Blocks centres_;
  std::vector<Line> inverse_sizes_;
  std::vector<Line> penalties_;  // put a hidden cluster out of reach
  Blocks lows_;                  // a point for each block of centres
  Blocks highs_;
  std::vector<Line> most_inverse_sizes_;
  std::vector<double> from_;
};

}  // namespace akin::detail
