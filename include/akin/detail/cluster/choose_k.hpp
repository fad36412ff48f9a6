// Chooses the number of clusters, by one criterion or by a vote among all six.
#pragma once

#include <Eigen/Core>
#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <utility>
#include <vector>

#include <akin/analysis/cluster_scores.hpp>
#include <akin/detail/cluster/gap.hpp>
#include <akin/detail/cluster/scores.hpp>
#include <akin/detail/compare/scale.hpp>

namespace akin::detail {

/// Returns the Bayesian information criterion of Pelleg and Moore's X-means, which models the
/// clusters as spherical Gaussians with one common variance. Constant axes are not counted.
inline double bic(const Points& points, const Partition& partition) {
  constexpr double two_pi = 6.283185307179586;
  const auto size = static_cast<double>(points.rows());
  const auto k = static_cast<double>(partition.k);
  double axes = 0;
  for (Eigen::Index i = 0; i < points.cols(); ++i) {
    if (fit_scaler(column_of(points, i), Scale::minmax).unit > 0) ++axes;
  }
  const double freedom = std::max(axes * (size - k), 1.0);
  const double log_squares =
      log_inertia(inertia(points, partition), inertia(points, one_cluster(points)));
  double likelihood = -size * axes / 2 * (log_squares + std::log(two_pi / freedom)) - freedom / 2;
  for (const double members : cluster_sizes(partition))
    likelihood += members * std::log(members / size);
  return likelihood - k * (axes + 1) / 2 * std::log(size);
}

inline std::optional<double> score_in(const ScoresAtK& row, Criterion criterion) {
  switch (criterion) {
    case Criterion::silhouette:
      return row.silhouette;
    case Criterion::calinski_harabasz:
      return row.calinski_harabasz;
    case Criterion::davies_bouldin:
      return row.davies_bouldin;
    case Criterion::dunn:
      return row.dunn;
    case Criterion::gap:
      return row.gap;
    default:
      return row.bic;
  }
}

/// Returns a criterion's score in a form in which higher is always better. A score that is
/// undefined because the fit is perfect counts as the best.
inline double merit(const ScoresAtK& row, Criterion criterion) {
  if (row.k == 1 && criterion != Criterion::bic && criterion != Criterion::gap)
    return -huge_distance;
  const std::optional<double> score = score_in(row, criterion);
  if (criterion == Criterion::davies_bouldin) return -score.value_or(huge_distance);
  return score.value_or(criterion == Criterion::silhouette ? -huge_distance : huge_distance);
}

/// Returns whether some number of clusters has a gap that is two standard errors above both the gap
/// of one cluster fewer and that of a single cluster. The gap of one dense cloud also rises with k,
/// but in smaller steps.
inline bool gap_shows_structure(const std::vector<ScoresAtK>& table) {
  for (std::size_t i = 1; i < table.size(); ++i) {
    const double rise = table[i].gap - std::max(table[0].gap, table[i - 1].gap);
    if (rise > 2 * table[i].gap_error) return true;
  }
  return false;
}

/// Returns the number of clusters that one criterion chooses. The gap statistic chooses the fewest
/// clusters that are within a standard error of its best value; the others choose their best.
inline std::size_t choice_of(const std::vector<ScoresAtK>& table, Criterion criterion) {
  const auto is_worse = [&](const auto& a, const auto& b) {
    return merit(a, criterion) < merit(b, criterion);
  };
  const ScoresAtK& best = *std::max_element(table.begin(), table.end(), is_worse);
  if (criterion != Criterion::gap) return best.k;
  if (!gap_shows_structure(table)) return 1;
  const auto is_enough = [&](const ScoresAtK& row) { return row.gap >= best.gap - best.gap_error; };
  return std::find_if(table.begin() + 1, table.end(), is_enough)->k;
}

/// Returns whether a criterion is at its best at the largest k that was tried. Where kernels form a
/// continuum, Calinski-Harabasz, the gap and the BIC keep growing with k, so their votes would only
/// reflect where the range ends.
inline bool is_still_rising(const std::vector<ScoresAtK>& table, Criterion criterion) {
  const auto is_no_better = [&](const ScoresAtK& row) {
    return merit(row, criterion) <= merit(table.back(), criterion);
  };
  return (criterion == Criterion::calinski_harabasz || criterion == Criterion::gap ||
          criterion == Criterion::bic) &&
         std::all_of(table.begin(), table.end(), is_no_better);
}

/// With fewer points than this, the gap statistic misses even clear clusters.
inline constexpr std::size_t fewest_points_to_deny_structure = 10;

/// Returns the number of clusters to use. In a vote, the gap statistic alone decides whether there
/// is more than one cluster, since the four `ClusterScores` are undefined for one. The silhouette
/// breaks a tie.
inline std::size_t chosen_k(const std::vector<ScoresAtK>& table, Criterion criterion,
                            std::size_t points) {
  if (criterion != Criterion::vote || table.size() == 1) return choice_of(table, criterion);
  if (points >= fewest_points_to_deny_structure && !gap_shows_structure(table)) return 1;
  const auto standing = [](const ScoresAtK& row) {
    return std::pair{row.votes.size(), merit(row, Criterion::silhouette)};
  };
  const auto is_behind = [&](const auto& a, const auto& b) { return standing(a) < standing(b); };
  return std::max_element(table.begin() + 1, table.end(), is_behind)->k;
}

/// Returns the largest number of clusters to try. It is at most half the number of points, as
/// beyond that the scores mostly reward clusters of a single point.
inline std::size_t most_clusters(const Points& points, const ClusterOptions& options) {
  constexpr std::size_t limit = 100;
  if (options.most_k < 1 || options.most_k > limit) {
    fail("the most clusters to try must be from 1 to {}, not {}", limit, options.most_k);
  }
  return count_distinct(normalised(points, options.metric),
                        std::min(options.most_k, (rows_of(points) + 1) / 2));
}

/// Scores the partitions, which have 1, 2, 3 and more clusters, and records each criterion's vote.
inline std::vector<ScoresAtK> criteria_of(const Points& points,
                                          const std::vector<Partition>& partitions,
                                          const std::vector<Gap>& gaps,
                                          const ClusterOptions& options) {
  std::vector<ScoresAtK> table(partitions.size());
  in_parallel(options, "trying each k", table.size(), [&](std::size_t i) {
    const Partition& partition = partitions[i];
    table[i] = {score(points, partition, options.metric, {}),
                partition.k,
                inertia(points, partition),
                gaps[i].value,
                gaps[i].error,
                bic(points, partition),
                {}};
  });
  for (const Criterion criterion :
       {Criterion::silhouette, Criterion::calinski_harabasz, Criterion::davies_bouldin,
        Criterion::dunn, Criterion::gap, Criterion::bic}) {
    if (criterion != options.criterion && is_still_rising(table, criterion)) continue;
    table[choice_of(table, criterion) - 1].votes.push_back(criterion);
  }
  return table;
}

}  // namespace akin::detail
