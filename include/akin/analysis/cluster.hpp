// Sorts a profile's kernels into kinds.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <cstdint>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/cluster_scores.hpp>
#include <akin/analysis/kmeans.hpp>
#include <akin/analysis/population.hpp>
#include <akin/analysis/ward.hpp>

namespace akin {

enum class ClusterMethod { ward, kmeans };

struct ClusterOptions : AnalysisOptions {
  ClusterMethod method = ClusterMethod::ward;
  std::size_t k = 0;       ///< The number of clusters. Zero picks it, by the best silhouette.
  std::uint64_t seed = 0;  ///< Of the k-means starts.
};

struct Cluster {
  std::vector<std::string> kernels;     ///< In the profile's order.
  std::map<std::string, double> means;  ///< Of the compared features, unscaled.
};

struct Clustering : Basis {
  ClusterMethod method = ClusterMethod::ward;
  std::size_t k = 0;
  std::vector<Cluster> clusters;              ///< In the order of their first kernels.
  std::map<std::string, std::size_t> labels;  ///< Each kernel's index in `clusters`.
  std::vector<double> heights;                ///< Of all merges, lowest first; none for k-means.
  double inertia = 0;  ///< The sum of squared distances from the kernels to their centroids.
  ClusterScores scores;
};

namespace detail {

/// Centroids need whole vectors, so this leaves out the axes that any kernel lacks.
inline Points complete_points(const Population& population, std::vector<Axis>& kept) {
  const Axes& axes = population.axes();
  std::vector<Point> placed;
  Point shared(axes.size(), {0, true});
  for (const Subject& subject : population.subjects()) {
    const Point& point = placed.emplace_back(population.place(subject.counts));
    for (std::size_t i = 0; i < axes.size(); ++i) shared[i].known &= point[i].known;
  }
  Points points(std::ptrdiff_t(placed.size()),
                std::count_if(shared.begin(), shared.end(), [](Coordinate c) { return c.known; }));
  for_each_shared_axis(axes, shared, shared, [&](std::size_t i, double weight) {
    double* cell = &points(0, static_cast<Index>(kept.size()));
    for (const Point& point : placed) *cell++ = std::sqrt(weight) * point[i].value;
    kept.push_back(axes[i]);
  });
  return points;
}

/// Counts no further than `enough`. Points that differ only by rounding are one.
inline Index count_distinct(const Points& points, Index enough) {
  constexpr double squared_rounding = 1e-24;
  Assignment nearest{points.rows()};
  Index count = 0;
  for (Index i = 0; i < points.rows() && count < enough; ++i) {
    if (i == 0 || nearest.squares[i] > squared_rounding) nearest.offer(points, points, i, count++);
  }
  return count;
}

/// The least and the most clusters to try.
inline std::pair<Index, Index> range_of_k(const Points& points, std::size_t wanted) {
  constexpr Index most_tried = 10;
  if (wanted == 0) {
    const Index most = std::min(points.rows() - 1, count_distinct(points, most_tried));
    return most < 2 ? std::pair<Index, Index>{1, 1} : std::pair<Index, Index>{2, most};
  }
  if (wanted > static_cast<std::size_t>(points.rows())) {
    fail("can't make {} clusters of the {} kernels that have features", wanted, points.rows());
  }
  const auto k = static_cast<Index>(wanted);
  if (const Index distinct = count_distinct(points, k); distinct < k) {
    fail("can't make {} clusters: the kernels have only {} different set{} of values", k, distinct,
         distinct == 1 ? "" : "s");
  }
  return {k, k};
}

inline void describe_clusters(const Subjects& subjects, const Axes& axes,
                              const Partition& partition, Clustering& result) {
  result.k = static_cast<std::size_t>(partition.k);
  result.clusters.resize(result.k);
  const Eigen::ArrayXd sizes = cluster_sizes(partition);
  Index row = 0;
  for (const Subject& subject : subjects) {
    const Index label = partition.labels[row++];
    result.labels[subject.kernel->name] = static_cast<std::size_t>(label);
    Cluster& cluster = result.clusters[static_cast<std::size_t>(label)];
    cluster.kernels.push_back(subject.kernel->name);
    const Point values = raw_point(subject.counts, axes);
    for (std::size_t i = 0; i < axes.size(); ++i) {
      cluster.means[std::string{axes[i].feature.name}] += values[i].value / sizes[label];
    }
  }
  result.features.clear();
  for (const Axis& axis : axes) result.features.emplace_back(axis.feature.name);
}

inline void warn_of_structure(const ClusterOptions& options, Clustering& result) {
  constexpr double least_silhouette = 0.25;
  if (options.k == 0 && result.k == 1) {
    result.warnings.push_back(
        {"no_structure", "the kernels are too few or too alike to choose a number of clusters"});
  } else if (result.scores.silhouette.value_or(1) < least_silhouette) {
    result.warnings.push_back(
        {"no_structure", fmt::format("the clusters overlap (silhouette under {}), so their borders "
                                     "say little",
                                     least_silhouette)});
  }
}

}  // namespace detail

/// Groups the kernels that use the machine alike. The same options always give the same result.
[[nodiscard]] inline Clustering cluster(const Profile& profile,
                                        const ClusterOptions& options = {}) {
  using namespace detail;
  const Population population{profile, nullptr, options};
  Axes axes;
  const Points points = complete_points(population, axes);
  const auto [least_k, most_k] = range_of_k(points, options.k);

  Clustering result;
  static_cast<Basis&>(result) = population.basis();
  result.method = options.method;
  const bool is_ward = options.method == ClusterMethod::ward;
  const std::vector<Merge> merges = is_ward ? ward_merges(points) : std::vector<Merge>{};
  for (const Merge& merge : merges) result.heights.push_back(merge.height);

  Partition best;
  for (Index k = least_k; k <= most_k; ++k) {
    Partition partition = is_ward ? cut(merges, k) : kmeans(points, k, options.seed);
    const ClusterScores scores = score(points, partition);
    if (k > least_k && scores.silhouette <= result.scores.silhouette) continue;
    best = std::move(partition);
    result.scores = scores;
  }
  result.inertia = inertia(points, best);
  describe_clusters(population.subjects(), axes, best, result);
  warn_of_structure(options, result);
  return result;
}

}  // namespace akin
