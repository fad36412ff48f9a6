// Chooses the starting centres of k-means by greedy k-means++, which tries a few candidates for
// each centre.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <akin/detail/numeric/point_blocks.hpp>
#include <akin/detail/numeric/random_stream.hpp>

namespace akin::detail {

/// The coordinates of several centres, one centre after the other.
using Centres = std::vector<double>;

class KMeansStart {
 public:
  KMeansStart(const PointBlocks& points, RandomStream random) : points_{points}, random_{random} {
    for (std::size_t block = 0; block < points.count(); ++block) {
      std::fill_n(squares_[block].begin(), points.size_of(block), huge_distance);
    }
  }

  Centres centres(std::size_t k) {
    const std::size_t axes = points_.axes();
    const auto trials = static_cast<std::size_t>(2 + std::log(static_cast<double>(k)));
    Centres chosen(k * axes);
    Centres candidates(trials * axes);
    points_.copy_point(random_.below(points_.size()), chosen.data());
    for (std::size_t centre = 1; centre < k; ++centre) {
      add_centre(&chosen[(centre - 1) * axes]);
      for (std::size_t i = 0; i < trials; ++i) points_.copy_point(draw(), &candidates[i * axes]);
      std::copy_n(&candidates[best_of(candidates) * axes], axes, &chosen[centre * axes]);
    }
    return chosen;
  }

 private:
  /// Updates each point's squared distance to its nearest centre, and the running totals of those.
  void add_centre(const double* centre) {
    with_widest_vectors([&](auto width) {
      double total = 0;
      for (std::size_t block = 0; block < points_.count(); ++block) {
        auto squares = squares_with(width, block, centre);
        squares.store(squares_[block]);
        total += squares.sum();
        running_totals_[block] = total;
      }
    });
  }

  /// Returns the squared distances from a block's points to their nearest centres, if `centre` were
  /// added.
  template <class Width>
  [[nodiscard, gnu::always_inline]] Pack<Width> squares_with(Width width, std::size_t block,
                                                             const double* centre) const {
    return points_.squares(width, block, centre).keep_lesser(Pack<Width>{squares_[block]});
  }

  /// Draws a point, with a probability in proportion to its squared distance from the nearest
  /// centre so far.
  std::size_t draw() {
    const double drawn = random_.uniform() * running_totals_.back();
    const auto total = std::upper_bound(running_totals_.begin(), running_totals_.end() - 1, drawn);
    const auto block = static_cast<std::size_t>(total - running_totals_.begin());
    double left = drawn - (block > 0 ? running_totals_[block - 1] : 0);
    std::size_t lane = 0;
    for (std::size_t i = 0; i < points_per_block && left >= 0; ++i) {
      if (squares_[block][i] > 0) lane = i;
      left -= squares_[block][i];
    }
    return block * points_per_block + lane;
  }

  /// Returns the index of the candidate that would leave the least inertia.
  [[nodiscard]] std::size_t best_of(const Centres& candidates) const {
    std::vector<double> sums(candidates.size() / points_.axes());
    with_widest_vectors([&](auto width) {
      for (std::size_t block = 0; block < points_.count(); ++block) {
        for (std::size_t trial = 0; trial < sums.size(); ++trial) {
          sums[trial] += squares_with(width, block, &candidates[trial * points_.axes()]).sum();
        }
      }
    });
    return static_cast<std::size_t>(std::min_element(sums.begin(), sums.end()) - sums.begin());
  }

  const PointBlocks& points_;
  RandomStream random_;
  // Each point's squared distance to its nearest centre. Padding has zero, so it is never drawn.
  std::vector<BlockValues> squares_ = std::vector<BlockValues>(points_.count());
  // The sum of `squares_` up to and including each block.
  std::vector<double> running_totals_ = std::vector<double>(points_.count());
};

}  // namespace akin::detail
