// The silhouette and Dunn's index, from one pass over all pairs and in linear memory.
#pragma once

#include <algorithm>
#include <cstddef>
#include <numeric>
#include <optional>
#include <utility>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/compare/effort.hpp>
#include <akin/detail/numeric/space.hpp>

namespace akin::detail {

/// The points are sorted by cluster, and each two clusters meet once: a distance goes into the sums
/// of both its ends.
class PairScores {
 public:
  PairScores(const Points& points, const Partition& partition, Metric metric, const Effort& effort)
      : effort_{effort}, space_{by_cluster(points, partition), metric} {
    for (const double size : cluster_sizes(partition)) {
      starts_.push_back(starts_.back() + static_cast<std::size_t>(size));
    }
    for (std::size_t a = 0; a < partition.k; ++a) {
      for (std::size_t b = a; b < partition.k; ++b) meet(a, b);
    }
  }

  /// A point that is alone in its cluster counts as zero.
  [[nodiscard]] double silhouette() const {
    double sum = 0;
    for (std::size_t i = 0; i < within_.size(); ++i) {
      if (within_[i] < 0) continue;
      sum += ratio_or_zero(between_[i] - within_[i], std::max(within_[i], between_[i]));
    }
    return sum / static_cast<double>(within_.size());
  }

  [[nodiscard]] std::optional<double> dunn() const {
    return least_within_ < 0 ? std::optional{ratio_or_zero(least_between_, -least_within_)}
                             : std::nullopt;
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

  void meet(std::size_t a, std::size_t b) {
    constexpr std::size_t chunk = 12 * line_size;  // points that stay in the first cache
    for (std::size_t first = starts_[b], end = 0; first < starts_[b + 1]; first = end) {
      end = std::min(starts_[b + 1], first / line_size * line_size + chunk);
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

  /// Those of `row` with the points from `first` up to `end`.
  template <class Width>
  [[gnu::always_inline]] void add_pairs(Width width, std::size_t row, std::size_t first,
                                        std::size_t end, bool is_within) {
    using Values = Pack<Width>;
    // With its sign turned, the widest distance is a least one too.
    const double sign = is_within ? -1 : 1;
    double& least = is_within ? least_within_ : least_between_;
    Values totals{0.0};
    Values extremes{least};
    double total = 0;
    space_.move_to(row);
    for (std::size_t block = first / line_size; block < blocks_for(end); ++block) {
      Values distances = space_.distances(width, block);
      const std::size_t start = block * line_size;
      if (start >= first && start + line_size <= end) {
        Values{sums_[block]}.add(distances).store(sums_[block]);
        totals.add(distances);
        extremes.keep_lesser(distances.multiply(Values{sign}));
        continue;
      }
      Line line;
      distances.store(line);
      for (std::size_t i = std::max(first, start) - start; i < std::min(end - start, line_size);
           ++i) {
        sums_[block][i] += line[i];
        total += line[i];
        least = std::min(least, sign * line[i]);
      }
    }
    sums_[row / line_size][row % line_size] += total + totals.sum();
    least = std::min(least, extremes.least());
  }

  /// Turns the sums of `own`'s points into their mean distances to `other`.
  void take_means(std::size_t own, std::size_t other) {
    const auto size = static_cast<double>(starts_[other + 1] - starts_[other]);
    for (std::size_t i = starts_[own]; i < starts_[own + 1]; ++i) {
      const double sum = std::exchange(sums_[i / line_size][i % line_size], 0);
      if (own != other) between_[i] = std::min(between_[i], sum / size);
      if (own == other && size > 1) within_[i] = ratio_or_zero(sum, size - 1);
    }
  }

  const Effort& effort_;
  Space space_;
  std::vector<std::size_t> starts_{0};
  std::vector<Line> sums_ = std::vector<Line>(blocks_for(space_.size()));
  std::vector<double> within_ = std::vector<double>(space_.size(), -1);
  std::vector<double> between_ = std::vector<double>(space_.size(), far_away);
  double least_within_ = 0;
  double least_between_ = far_away;
  std::size_t pairs_done_ = 0;
  std::size_t all_pairs_ = space_.size() * space_.size() / 2;
};

}  // namespace akin::detail
