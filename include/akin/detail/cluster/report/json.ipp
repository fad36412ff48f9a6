// Clusterings, their agreement, distance matrices and principal components as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>

namespace akin::detail {

inline nlohmann::json scores_report(const ClusterScores& scores) {
  return {{"silhouette", or_null(scores.silhouette)},
          {"calinski_harabasz", or_null(scores.calinski_harabasz)},
          {"davies_bouldin", or_null(scores.davies_bouldin)},
          {"dunn", or_null(scores.dunn)}};
}

inline nlohmann::json criteria_report(const ScoresAtK& row) {
  nlohmann::json json = scores_report(row);
  const auto name = [](Criterion criterion) { return name_in(criterion_names(), criterion); };
  json.update({{"k", row.k},
               {"inertia", row.inertia},
               {"gap", row.gap},
               {"gap_error", row.gap_error},
               {"bic", row.bic},
               {"votes", array_of(row.votes, name)}});
  return json;
}

inline nlohmann::json cluster_report(const Cluster& cluster) {
  return {{"name", cluster.name},
          {"kernels", cluster.kernels},
          {"typical", cluster.typical},
          {"means", cluster.means},
          {"compactness", cluster.compactness},
          {"separation", or_null(cluster.separation)}};
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string json_report(const Clustering& clustering) {
  using namespace detail;
  nlohmann::json json = basis_report(clustering);
  json["method"] = name_in(method_names(), clustering.method);
  json["k"] = clustering.k;
  json["kernels"] = clustering.kernels;
  json["labels"] = clustering.labels;
  json["linkage"] = rows_report(clustering.linkage);
  json["heights"] = clustering.heights;
  json["inertia"] = clustering.inertia;
  json["scores"] = scores_report(clustering.scores);
  json["clusters"] = array_of(clustering.clusters, cluster_report);
  json["criteria"] = array_of(clustering.criteria, criteria_report);
  return json_text(json);
}

AKIN_API std::string json_report(const Agreement& agreement) {
  return detail::json_text({{"adjusted_rand_index", agreement.adjusted_rand_index},
                            {"shared", agreement.shared},
                            {"only_first", agreement.only_first},
                            {"only_second", agreement.only_second}});
}

AKIN_API std::string json_report(const PairwiseDistances& pairwise) {
  using namespace detail;
  nlohmann::json json = basis_report(pairwise);
  json["kernels"] = pairwise.kernels;
  json["distances"] = rows_report(pairwise.distances);
  return json_text(json);
}

AKIN_API std::string json_report(const Pca& pca) {
  using namespace detail;
  nlohmann::json json = basis_report(pca);
  json["kernels"] = pca.kernels;
  json["coordinates"] = rows_report(pca.coordinates);
  json["components"] = rows_report(pca.components);
  json["variance_shares"] = pca.variance_shares;
  return json_text(json);
}

}  // namespace akin
