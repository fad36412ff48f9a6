// Writes a clustering, and the agreement of two clusterings, as text.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/agreement.hpp>
#include <akin/analysis/cluster.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>

namespace akin::detail {

inline std::string score_text(const std::optional<double>& score) {
  return score ? fmt::format("{:.4g}", *score) : "-";
}

inline std::string members_text(const Clustering& clustering) {
  std::string text;
  for (std::size_t i = 0; i < clustering.k; ++i) {
    const Cluster& cluster = clustering.clusters[i];
    text += fmt::format("cluster {}, {}: {}", i, printable(cluster.name),
                        counted(cluster.kernels.size(), "kernel"));
    if (cluster.kernels.size() > 2) text += ", most typical " + printable(cluster.typical);
    text += '\n' + indented_list(cluster.kernels);
  }
  return text;
}

/// Tabulates the clusters' means. Features are rows, since there are more of them than clusters.
inline std::string means_table(const Clustering& clustering) {
  Table table = table_of({"mean in cluster"}, {});
  for (std::size_t i = 0; i < clustering.k; ++i) table.add_column(std::to_string(i), Align::right);
  const auto add_row = [&](const std::string& heading, auto value_of) {
    std::vector<std::string> row{heading};
    for (const Cluster& cluster : clustering.clusters) row.push_back(value_text(value_of(cluster)));
    table.add_row(row);
  };
  for (const std::string& feature : clustering.features) {
    add_row(feature, [&](const Cluster& cluster) { return cluster.means.at(feature); });
  }
  add_row("compactness", [](const Cluster& cluster) { return cluster.compactness; });
  if (clustering.k > 1)
    add_row("separation", [](const Cluster& cluster) { return cluster.separation.value_or(0); });
  return table.folded_text();
}

/// Tabulates every criterion for each number of clusters, with a star for each vote.
inline std::string criteria_table(const Clustering& clustering) {
  Table table = table_of({"k"}, {"silhouette ", "Calinski-Harabasz ", "Davies-Bouldin ", "Dunn ",
                                 "gap ", "error", "BIC "});
  for (const ScoresAtK& row : clustering.criteria) {
    const auto cell = [&](Criterion criterion, const std::optional<double>& value) {
      const bool votes = std::count(row.votes.begin(), row.votes.end(), criterion) > 0;
      std::string text = "-";
      if (value)
        text = std::abs(*value) >= 1000 ? fmt::format("{:.0f}", *value) : value_text(*value);
      return text + (votes ? '*' : ' ');
    };
    table.add_row({std::to_string(row.k), cell(Criterion::silhouette, row.silhouette),
                   cell(Criterion::calinski_harabasz, row.calinski_harabasz),
                   cell(Criterion::davies_bouldin, row.davies_bouldin),
                   cell(Criterion::dunn, row.dunn), cell(Criterion::gap, row.gap),
                   fmt::format("{:.3f}", row.gap_error), cell(Criterion::bic, row.bic)});
  }
  return table.text() + "* marks each criterion's vote; one that is still rising has none\n";
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string to_string(const Clustering& clustering) {
  using namespace detail;
  const ClusterScores& scores = clustering.scores;
  std::string report = fmt::format(
      "{} in {} ({}) by {}\n"
      "silhouette {}, Calinski-Harabasz {}, Davies-Bouldin {}, Dunn {}, inertia {:.4g}\n",
      counted(clustering.labels.size(), "kernel"), counted(clustering.k, "cluster"),
      name_in(method_names(), clustering.method), basis_phrase(clustering),
      score_text(scores.silhouette), score_text(scores.calinski_harabasz),
      score_text(scores.davies_bouldin), score_text(scores.dunn), clustering.inertia);
  add_paragraph(report, members_text(clustering));
  add_paragraph(report, means_table(clustering));
  if (clustering.criteria.size() > 1) add_paragraph(report, criteria_table(clustering));
  add_skipped_and_warnings(report, clustering);
  return report;
}

AKIN_API std::string to_string(const Agreement& agreement) {
  using namespace detail;
  std::string report =
      fmt::format("adjusted Rand index {:.4f}, over {}\n", agreement.adjusted_rand_index,
                  counted(agreement.shared, "kernel"));
  add_paragraph(report, lists_by_reason({{"only in the first", agreement.only_first},
                                         {"only in the second", agreement.only_second}}));
  return report;
}

}  // namespace akin
