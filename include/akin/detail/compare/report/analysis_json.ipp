// The analyses' results as JSON.
#pragma once

#include <nlohmann/json.hpp>
#include <string>

#include <akin/analysis/agreement.hpp>
#include <akin/analysis/cluster.hpp>
#include <akin/analysis/coverage.hpp>
#include <akin/analysis/match.hpp>
#include <akin/analysis/pairwise.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/analysis/size_stability.hpp>
#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>

namespace akin::detail {

inline nlohmann::json neighbour_report(const Neighbour& one) {
  return {{"name", one.name},
          {"similarity", one.similarity},
          {"distance", one.distance},
          {"wins", one.wins}};
}

inline nlohmann::json match_report(const Match& match) {
  return {{"name", match.name},
          {"nearest", array_of(match.nearest, neighbour_report)},
          {"tied", match.tied},
          {"close", match.close},
          {"runs", match.runs}};
}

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

inline nlohmann::json covered_report(const CoveredKernel& kernel) {
  return {{"name", kernel.name},
          {"time_share", kernel.time_share},
          {"covered", kernel.covered},
          {"nearest", or_null(kernel.nearest)},
          {"similarity", or_null(kernel.similarity)}};
}

inline nlohmann::json representative_report(const Representative& one) {
  return {{"name", one.name}, {"weight", one.weight}, {"stands_for", one.stands_for}};
}

inline nlohmann::json sizes_report(const KernelSizes& kernel) {
  const auto at_size = [](const auto& entry) -> nlohmann::json {
    return {{"size", entry.first}, {"similarity", entry.second}};
  };
  return {{"name", kernel.name},
          {"stable_from", or_null(kernel.stable_from)},
          {"similarities", array_of(kernel.similarities, at_size)}};
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string json_report(const Matching& matching) {
  using namespace detail;
  nlohmann::json json = basis_report(matching);
  json["kernels"] = array_of(matching.kernels, match_report);
  return report_text(json);
}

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
  return report_text(json);
}

AKIN_API std::string json_report(const Agreement& agreement) {
  return detail::report_text({{"adjusted_rand_index", agreement.adjusted_rand_index},
                              {"shared", agreement.shared},
                              {"only_first", agreement.only_first},
                              {"only_second", agreement.only_second}});
}

AKIN_API std::string json_report(const Coverage& coverage) {
  using namespace detail;
  nlohmann::json json = basis_report(coverage);
  json["least_similarity"] = coverage.least_similarity;
  json["covered_time_share"] = coverage.covered_time_share;
  json["unknown_time_share"] = coverage.unknown_time_share;
  json["kernels"] = array_of(coverage.kernels, covered_report);
  json["unused"] = coverage.unused;
  json["representatives"] = array_of(coverage.representatives, representative_report);
  return report_text(json);
}

AKIN_API std::string json_report(const SizeStability& stability) {
  using namespace detail;
  nlohmann::json json = basis_report(stability);
  json["least_similarity"] = stability.least_similarity;
  json["kernels"] = array_of(stability.kernels, sizes_report);
  return report_text(json);
}

AKIN_API std::string json_report(const PairwiseDistances& pairwise) {
  using namespace detail;
  nlohmann::json json = basis_report(pairwise);
  json["kernels"] = pairwise.kernels;
  json["distances"] = rows_report(pairwise.distances);
  return report_text(json);
}

AKIN_API std::string json_report(const Pca& pca) {
  using namespace detail;
  nlohmann::json json = basis_report(pca);
  json["kernels"] = pca.kernels;
  json["coordinates"] = rows_report(pca.coordinates);
  json["components"] = rows_report(pca.components);
  json["variance_shares"] = pca.variance_shares;
  return report_text(json);
}

}  // namespace akin
