// Sorts kernels into kinds.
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

/// What chooses the number of clusters. `vote` lets all of the others have a say.
enum class Criterion { vote, silhouette, calinski_harabasz, davies_bouldin, dunn, gap, bic };

struct ClusterOptions : AnalysisOptions {
  ClusterMethod method = ClusterMethod::ward;
  std::size_t k = 0;             ///< The number of clusters. Zero leaves it to what follows.
  std::optional<double> height;  ///< Where to cut a hierarchy.
  Criterion criterion = Criterion::vote;
  std::size_t most_k = 10;                      ///< The most clusters that are tried.
  std::size_t starts = KMeansOptions{}.starts;  ///< Of k-means.
  std::uint64_t seed = 0;                       ///< Of k-means and the gap statistic.
};

/// Every criterion for one number of clusters.
struct ScoresAtK : ClusterScores {
  std::size_t k = 0;
  double inertia = 0;
  double gap = 0;                ///< Higher is better.
  double gap_error = 0;          ///< Its standard error.
  double bic = 0;                ///< As in X-means; higher is better.
  std::vector<Criterion> votes;  ///< The criteria that vote for it.
};

/// Its distances are Euclidean, on the analysis's scale.
struct Cluster {
  std::string name;                     ///< Such as "reduction, core bound".
  std::vector<std::string> kernels;     ///< In the profile's order.
  std::string typical;                  ///< The kernel nearest to the centroid.
  std::map<std::string, double> means;  ///< The centroid, unscaled.
  double compactness = 0;               ///< The mean distance of its kernels from the centroid.
  std::optional<double> separation;     ///< The distance to the nearest other centroid.
};

struct Clustering : Basis {
  ClusterMethod method = ClusterMethod::ward;
  std::size_t k = 0;                 ///< One if there is no structure.
  std::vector<std::string> kernels;  ///< In the profile's order, as `linkage` numbers them.
  std::vector<Cluster> clusters;     ///< In the order of their first kernels.
  std::map<std::string, std::size_t> labels;  ///< Each kernel's index in `clusters`.
  Matrix linkage;                             ///< In SciPy's layout; no rows for k-means.
  std::vector<double> heights;                ///< Its third column.
  double inertia = 0;  ///< The sum of squared distances from the kernels to their centroids.
  ClusterScores scores;
  std::vector<ScoresAtK> criteria;  ///< For each k that was tried, if akin chose it.
};

/// Groups the kernels that use the machine alike. The same options always give the same result.
[[nodiscard]] AKIN_API Clustering cluster(const Profile& profile,
                                          const ClusterOptions& options = {});

/// The same for a matrix's rows. Rows and columns are named by their numbers, from "0" on.
[[nodiscard]] AKIN_API Clustering cluster(const Matrix& points, const ClusterOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/cluster/cluster.ipp>
#endif
