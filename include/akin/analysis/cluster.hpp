// Groups the kernels of a profile into clusters of kernels that use the machine alike.
#pragma once

#include <cstddef>
#include <cstdint>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/cluster_scores.hpp>
#include <akin/analysis/kmeans.hpp>
#include <akin/analysis/linkage.hpp>
#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The criterion that chooses the number of clusters.
enum class Criterion {
  vote,               ///< The number that most of the other criteria choose.
  silhouette,         ///< The highest mean silhouette.
  calinski_harabasz,  ///< The highest Calinski-Harabasz index.
  davies_bouldin,     ///< The lowest Davies-Bouldin index.
  dunn,               ///< The highest Dunn index.
  gap,                ///< The fewest clusters within a standard error of the best gap statistic.
  bic,                ///< The highest Bayesian information criterion.
};

/// The options of `cluster`.
struct ClusterOptions : AnalysisOptions {
  ClusterMethod method = ClusterMethod::ward;  ///< The clustering algorithm.
  /// The number of clusters. If it is zero, `height` decides the number, or else `criterion`.
  std::size_t k = 0;
  /// The height at which to cut the hierarchy. It can't be combined with `k` or with k-means.
  std::optional<double> height;
  /// Chooses the number of clusters if neither `k` nor `height` is given.
  Criterion criterion = Criterion::vote;
  std::size_t most_k = 10;  ///< The most clusters that `criterion` tries, from 1 to 100.
  std::size_t starts = KMeansOptions{}.starts;  ///< The number of random starts of k-means.
  std::uint64_t seed = 0;  ///< Seeds the random numbers of k-means and of the gap statistic.
};

/// The value of every criterion for one number of clusters.
struct ScoresAtK : ClusterScores {
  std::size_t k = 0;     ///< The number of clusters.
  double inertia = 0;    ///< The sum of squared distances from the kernels to their centroids.
  double gap = 0;        ///< The gap statistic; higher is better.
  double gap_error = 0;  ///< The standard error of `gap`.
  double bic = 0;        ///< The Bayesian information criterion, as in X-means; higher is better.
  std::vector<Criterion> votes;  ///< The criteria that choose this number of clusters.
};

/// One cluster of kernels. Its distances are Euclidean, on the scale of the analysis.
struct Cluster {
  std::string name;                  ///< A description, such as "reduction, core bound".
  std::vector<std::string> kernels;  ///< The names of its kernels, in the profile's order.
  std::string typical;               ///< The kernel nearest to the centroid.
  /// The mean of each feature before scaling, by the feature's name.
  std::map<std::string, double> means;
  double compactness = 0;  ///< The mean distance of its kernels from the centroid.
  /// The distance from the centroid to the nearest other one. Absent if there is only one cluster.
  std::optional<double> separation;
};

/// The result of `cluster`.
struct Clustering : Basis {
  ClusterMethod method = ClusterMethod::ward;  ///< The algorithm that was used.
  std::size_t k = 0;  ///< The number of clusters. It is 1 if akin chose it and found no structure.
  /// The clustered kernels, in the profile's order, which is how `linkage` numbers them.
  std::vector<std::string> kernels;
  std::vector<Cluster> clusters;  ///< The clusters, in the order of their first kernels.
  std::map<std::string, std::size_t> labels;  ///< Each kernel's index in `clusters`.
  /// The hierarchy, laid out as `akin::linkage` returns it. It has no rows for k-means.
  Matrix linkage;
  /// The height of each merge, which is the third column of `linkage`.
  std::vector<double> heights;
  double inertia = 0;    ///< The sum of squared distances from the kernels to their centroids.
  ClusterScores scores;  ///< How well the clusters fit the kernels.
  /// The criteria for each number of clusters that was tried, from 1 on. Empty if the options gave
  /// `k` or `height`.
  std::vector<ScoresAtK> criteria;
};

/// Groups the kernels that use the machine alike. The same options always give the same result.
/// Throws `Error` if no kernel has features, if the options contradict each other, or if there are
/// fewer distinct kernels than `options.k`.
[[nodiscard]] AKIN_API Clustering cluster(const Profile& profile,
                                          const ClusterOptions& options = {});

/// Groups the rows of a matrix in the same way. In the result, rows and columns are named by their
/// numbers, from "0" on. Also throws `Error` if the options name features or weights.
[[nodiscard]] AKIN_API Clustering cluster(const Matrix& points, const ClusterOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/cluster.ipp>
#endif
