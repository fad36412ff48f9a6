// k-means++, in the greedy form that tries a few candidates for each centre.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <vector>

#include <akin/detail/numeric/blocks.hpp>
#include <akin/detail/numeric/draws.hpp>

namespace akin::detail {

/// Points one after the other, each with all its axes.
using Centres = std::vector<double>;

class KMeansStart {
 public:
  KMeansStart(const Blocks& points, Draws draws) : points_{points}, draws_{draws} {
    for (std::size_t block = 0; block < points.count(); ++block) {
      std::fill_n(squares_[block].begin(), points.size_of(block), far_away);
    }
  }

  Centres centres(std::size_t k) {
    const std::size_t axes = points_.axes();
    const auto trials = static_cast<std::size_t>(2 + std::log(static_cast<double>(k)));
    Centres chosen(k * axes);
    Centres candidates(trials * axes);
    points_.copy_point(draws_.below(points_.size()), chosen.data());
    for (std::size_t centre = 1; centre < k; ++centre) {
      add_centre(&chosen[(centre - 1) * axes]);
      for (std::size_t i = 0; i < trials; ++i) points_.copy_point(draw(), &candidates[i * axes]);
      std::copy_n(&candidates[best_of(candidates) * axes], axes, &chosen[centre * axes]);
    }
    return chosen;
  }

 private:
  void add_centre(const double* centre) {
    with_widest_vectors([&](auto width) {
      double total = 0;
      for (std::size_t block = 0; block < points_.count(); ++block) {
        auto squares = squares_with(width, block, centre);
        squares.store(squares_[block]);
        running_totals_[block] = total += squares.sum();
      }
    });
  }

  /// The squared distances to the nearest centre, if there were this one too.
  template <class Width>
  [[nodiscard, gnu::always_inline]] Pack<Width> squares_with(Width width, std::size_t block,
                                                             const double* centre) const {
    return points_.squares(width, block, centre).keep_lesser(Pack<Width>{squares_[block]});
  }

  /// A point, in proportion to its squared distance from the centres so far.
  std::size_t draw() {
    const double drawn = draws_.share() * running_totals_.back();
    const auto total = std::upper_bound(running_totals_.begin(), running_totals_.end() - 1, drawn);
    const auto block = static_cast<std::size_t>(total - running_totals_.begin());
    double left = drawn - (block > 0 ? running_totals_[block - 1] : 0);
    std::size_t lane = 0;
    for (std::size_t i = 0; i < line_size && left >= 0; ++i) {
      if (squares_[block][i] > 0) lane = i;
      left -= squares_[block][i];
    }
    return block * line_size + lane;
  }

  /// The candidate that would leave the least inertia.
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

  const Blocks& points_;
  Draws draws_;
  std::vector<Line> squares_ = std::vector<Line>(points_.count());  // to the nearest centre
  std::vector<double> running_totals_ = std::vector<double>(points_.count());
};

}  // namespace akin::detail
