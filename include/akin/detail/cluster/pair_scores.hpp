// Computes the silhouette and Dunn's index in one pass over all pairs of points, in linear memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/parallel.hpp>
#include <akin/detail/numeric/metric_space.hpp>

namespace akin::detail {

/// Sorts the points by cluster, and visits each pair of clusters once. Each distance is computed
/// once, and added to the sums of both its points.
class PairScores {
 public:
  PairScores(const Points& points, const Partition& partition, Metric metric, const Effort& effort)
      : effort_{effort}, space_{by_cluster(points, partition), metric} {
    for (const double size : cluster_sizes(partition)) {
      starts_.push_back(starts_.back() + static_cast<std::size_t>(size));
    }
    for (std::size_t a = 0; a < partition.k; ++a) {
      for (std::size_t b = a; b < partition.k; ++b) add_cluster_pair(a, b);
    }
  }

  /// Returns the mean silhouette. A point that is alone in its cluster counts as zero.
  [[nodiscard]] double silhouette() const {
    double sum = 0;
    for (std::size_t i = 0; i < within_.size(); ++i) {
      if (within_[i] < 0) continue;
      sum += ratio_or_zero(between_[i] - within_[i], std::max(within_[i], between_[i]));
    }
    return sum / static_cast<double>(within_.size());
  }

  [[nodiscard]] std::optional<double> dunn() const {
    const double widest_within = -least_within_;
    if (widest_within <= 0) return std::nullopt;
    return ratio_or_zero(least_between_, widest_within);
  }

 private:
  static Points by_cluster(const Points& points, const Partition& partition) {
    std::vector<std::size_t> rows(rows_of(points));
    std::iota(rows.begin(), rows.end(), 0);
    std::stable_sort(rows.begin(), rows.end(), [&](std::size_t a, std::size_t b) {
      return partition.labels[a] < partition.labels[b];
    });
    return rows_at(points, rows);
  }

  /// Processes all distances between clusters `a` and `b`, which may be the same cluster.
  void add_cluster_pair(std::size_t a, std::size_t b) {
    constexpr std::size_t chunk = 12 * points_per_block;  // This many points stay in the L1 cache.
    for (std::size_t first = starts_[b], end = 0; first < starts_[b + 1]; first = end) {
      end = std::min(starts_[b + 1], first / points_per_block * points_per_block + chunk);
      const std::size_t rows_end = std::min(starts_[a + 1], end);
      with_widest_vectors([&](auto width) {
        for (std::size_t row = starts_[a]; row < rows_end; ++row) {
          if (row + 1 < end) add_pairs(width, row, std::max(first, row + 1), end, a == b);
        }
      });
      pairs_done_ += (rows_end - starts_[a]) * (end - first);
      report_progress(effort_, "scoring", std::min(pairs_done_, all_pairs_), all_pairs_);
    }
    take_means(a, b);
    if (a != b) take_means(b, a);
  }

  /// Adds the distances from point `row` to the points from `first` up to `end`.
  template <class Width>
  [[gnu::always_inline]] void add_pairs(Width width, std::size_t row, std::size_t first,
                                        std::size_t end, bool is_within) {
    using Values = Pack<Width>;
    // Distances within a cluster are negated, so that the same minimum finds the largest of them.
    const double sign = is_within ? -1 : 1;
    double& least = is_within ? least_within_ : least_between_;
    Values totals{0.0};
    Values extremes{least};
    double total = 0;
    space_.set_origin(row);
    for (std::size_t block = first / points_per_block; block < blocks_for(end); ++block) {
      Values distances = space_.distances(width, block);
      const std::size_t start = block * points_per_block;
      if (start >= first && start + points_per_block <= end) {
        Values{sums_[block]}.add(distances).store(sums_[block]);
        totals.add(distances);
        extremes.keep_lesser(distances.multiply(Values{sign}));
        continue;
      }
      // Only a part of this block is in the range, so its points are taken one by one.
      BlockValues buffer;
      distances.store(buffer);
      for (std::size_t i = std::max(first, start) - start;
           i < std::min(end - start, points_per_block); ++i) {
        sums_[block][i] += buffer[i];
        total += buffer[i];
        least = std::min(least, sign * buffer[i]);
      }
    }
    sums_[row / points_per_block][row % points_per_block] += total + totals.sum();
    least = std::min(least, extremes.least());
  }

  /// Turns the sums of the points in cluster `own` into their mean distances to cluster `other`,
  /// and resets the sums.
  void take_means(std::size_t own, std::size_t other) {
    const auto size = static_cast<double>(starts_[other + 1] - starts_[other]);
    for (std::size_t i = starts_[own]; i < starts_[own + 1]; ++i) {
      const double sum = std::exchange(sums_[i / points_per_block][i % points_per_block], 0);
      if (own != other) between_[i] = std::min(between_[i], sum / size);
      if (own == other && size > 1) within_[i] = ratio_or_zero(sum, size - 1);
    }
  }

  const Effort& effort_;
  MetricSpace space_;
  // Each cluster's first point, and then the number of points.
  std::vector<std::size_t> starts_{0};
  // Each point's sum of distances, for the current pair of clusters.
  std::vector<BlockValues> sums_ = std::vector<BlockValues>(blocks_for(space_.size()));
  // Each point's mean distance within its cluster, or -1 if it is alone there.
  std::vector<double> within_ = std::vector<double>(space_.size(), -1);
  // Each point's mean distance to the nearest other cluster.
  std::vector<double> between_ = std::vector<double>(space_.size(), huge_distance);
  double least_within_ = 0;               // The largest distance within a cluster, negated.
  double least_between_ = huge_distance;  // The smallest distance between two clusters' points.
  std::size_t pairs_done_ = 0;
  std::size_t all_pairs_ = space_.size() * space_.size() / 2;
};

}  // namespace akin::detail
