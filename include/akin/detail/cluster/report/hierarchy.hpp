// Two figures of a clustering: the dendrogram, and the heat map of similarities in the same order.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <numeric>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/pairwise.hpp>
#include <akin/detail/compare/distance.hpp>
#include <akin/detail/numeric/points.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// The most kernels that these figures name one by one.
inline constexpr std::size_t most_named = 70;

/// Returns the number of one of the two clusters of a merge; `side` is 0 or 1.
inline std::size_t merged_part(const Clustering& clustering, std::size_t merge, int side) {
  return static_cast<std::size_t>(clustering.linkage(as_index(merge), side));
}

/// Returns the clusters that exist after the first `merges` merges, as the linkage numbers them, in
/// an order in which no branches of the dendrogram cross.
inline std::vector<std::size_t> branch_order(const Clustering& clustering, std::size_t merges) {
  const std::size_t size = clustering.kernels.size();
  std::vector<std::size_t> order;
  for (std::vector<std::size_t> waiting{2 * size - 2}; !waiting.empty();) {
    const std::size_t node = waiting.back();
    waiting.pop_back();
    if (node < size + merges) {
      order.push_back(node);
    } else {
      for (const int side : {1, 0}) waiting.push_back(merged_part(clustering, node - size, side));
    }
  }
  return order;
}

/// Returns indices into `clustering.kernels`, ordered so that each cluster's kernels are adjacent.
inline std::vector<std::size_t> leaf_order(const Clustering& clustering) {
  if (!clustering.heights.empty()) return branch_order(clustering, 0);
  std::vector<std::size_t> order(clustering.kernels.size());
  std::iota(order.begin(), order.end(), 0);
  const auto label = [&](std::size_t i) { return clustering.labels.at(clustering.kernels[i]); };
  std::stable_sort(order.begin(), order.end(), [&](auto a, auto b) { return label(a) < label(b); });
  return order;
}

inline std::vector<Row> leaf_rows(const KernelIndex& index) {
  std::vector<Row> rows;
  for (const std::size_t leaf : leaf_order(index.clustering))
    rows.push_back(index.row(index.clustering.kernels[leaf]));
  return rows;
}

/// A node of the dendrogram.
struct Branch {
  Row longest;                         // The longest-running of its kernels.
  std::size_t size;                    // The number of its kernels.
  std::optional<std::size_t> cluster;  // Absent if it joins several clusters.
  Point2D spot = {};                   // Where it is drawn.
};

/// Returns all nodes of the dendrogram, indexed as the linkage numbers them.
inline std::vector<Branch> branches_of(const KernelIndex& index) {
  const Clustering& clustering = index.clustering;
  std::vector<Branch> branches;
  branches.reserve(clustering.kernels.size());
  for (const std::string& name : clustering.kernels)
    branches.push_back({index.row(name), 1, clustering.labels.at(name)});
  for (std::size_t merge = 0; merge < clustering.heights.size(); ++merge) {
    const Branch a = branches[merged_part(clustering, merge, 0)];
    const Branch b = branches[merged_part(clustering, merge, 1)];
    branches.push_back({a.longest.kernel < b.longest.kernel ? a.longest : b.longest,
                        a.size + b.size, a.cluster == b.cluster ? a.cluster : std::nullopt});
  }
  return branches;
}

inline Figure dendrogram(const KernelIndex& index) {
  const Clustering& clustering = index.clustering;
  const std::size_t size = clustering.kernels.size();
  // With too many kernels, the lowest merges are not drawn, and a row stands for a whole branch.
  const std::size_t folded = size - std::min(size, std::max(most_named, clustering.k));
  const std::vector<std::size_t> order = branch_order(clustering, folded);
  std::vector<Branch> branches = branches_of(index);
  std::vector<Row> rows;
  for (const std::size_t i : order) {
    rows.push_back(branches[i].longest);
    if (branches[i].size > 1) rows.back().name += fmt::format(" and {} more", branches[i].size - 1);
  }
  Canvas canvas;
  RowChart chart{canvas, rows, marker_legend(canvas, index.cluster_names())};
  const Column height =
      chart.column(Axis::linear("height of the merge", {0, clustering.heights.back()}, 0));
  for (std::size_t row = 0; row < order.size(); ++row)
    branches[order[row]].spot = {height.left, chart.y(row)};
  for (std::size_t merge = folded; merge + 1 < size; ++merge) {
    const Point2D a = branches[merged_part(clustering, merge, 0)].spot;
    const Point2D b = branches[merged_part(clustering, merge, 1)].spot;
    Branch& both = branches[size + merge];
    both.spot = {height.at(clustering.heights[merge]), (a.y + b.y) / 2};
    canvas.line({a, {both.spot.x, a.y}, {both.spot.x, b.y}, b},
                both.cluster ? colour_of(*both.cluster) : grey, thick);
  }
  chart.draw([&](std::size_t row, double y) {
    canvas.marker({height.left, y}, branches[order[row]].cluster.value_or(0));
  });
  const std::string title = "Dendrogram";
  return {
      "dendrogram", title,
      "The further left two branches meet, the more alike their kernels are. Grey joins clusters.",
      chart.document(title)};
}

/// Draws the cells of the heat map. To keep the file small, there is one path for each shade, and
/// adjacent cells of one shade are one stroke. With over 250 kernels, a cell shows the mean of
/// several.
inline void draw_cells(Canvas& canvas, const Box& area, const Matrix& distances,
                       const std::vector<std::size_t>& order) {
  constexpr std::size_t most_cells = 250;
  constexpr double shades = 19;
  const std::size_t cells = std::min(order.size(), most_cells);
  const auto first = [&](std::size_t cell) { return cell * order.size() / cells; };
  const auto shade_at = [&](std::size_t row, std::size_t column) {
    double sum = 0;
    double count = 0;
    for (std::size_t a = first(row); a < first(row + 1); ++a) {
      for (std::size_t b = first(column); b < first(column + 1); ++b, ++count)
        sum += similarity_at(distances(as_index(order[a]), as_index(order[b])));
    }
    return std::lround(shades * ratio_or_zero(sum, count));
  };
  std::map<long, std::string> paths;
  for (std::size_t row = 0; row < cells; ++row) {
    for (std::size_t start = 0, end = 1; start < cells; start = end++) {
      const long shade = shade_at(row, start);
      while (end < cells && shade_at(row, end) == shade) ++end;
      paths[shade] += fmt::format("M{} {}.5H{}", start, row, end);
    }
  }
  canvas.add(fmt::format(
      R"x(<g transform="translate({:.1f} {:.1f}) scale({:.5f})" shape-rendering="crispEdges">)x",
      area.x, area.y, area.width / real(cells)));
  for (const auto& [shade, path] : paths)
    canvas.add(fmt::format(R"(<path stroke="{}" d="{}"/>)", shade_of(real(shade) / shades), path));
  canvas.add("</g>");
}

inline Figure heat_map(const KernelIndex& index, const PairwiseDistances& pairs) {
  const std::vector<Row> rows = leaf_rows(index);
  const bool has_names = rows.size() <= most_named;
  const double names = has_names ? labels_width(rows) : 0;
  Canvas canvas;
  shade_legend(canvas, "similarity");
  std::vector<Row> clusters;
  for (const std::string& name : index.cluster_names()) clusters.push_back({name});
  const double left = margin + 18 + (has_names ? names : labels_width(clusters));
  const double side = std::min(full_width - left - margin, 56 * real(rows.size()));
  const double cell = side / real(rows.size());
  const Box area{left, 48, side, side};
  draw_cells(canvas, area, pairs.distances, leaf_order(index.clustering));
  const std::string style =
      at_end + fmt::format(R"( font-size="{:.1f}")", std::min(12.0, cell * 0.95));
  for (std::size_t i = 0; i < rows.size(); ++i) {
    const std::size_t label = index.clustering.labels.at(rows[i].name);
    const double middle = (real(i) + 0.5) * cell;
    const Cluster& cluster = index.clustering.clusters[label];
    const bool starts_cluster = i == 0 || index.clustering.labels.at(rows[i - 1].name) != label;
    const double extent = cell * real(cluster.kernels.size());
    if (!has_names && starts_cluster && extent >= 12) {
      canvas.text({left - 14, area.y + middle + extent / 2}, shortened(cluster.name, longest_label),
                  at_end);
    }
    canvas.group(rows[i].name, rows[i].kernel, [&] {
      canvas.rectangle({left - 9, area.y + real(i) * cell, 6, cell + 0.5}, colour_of(label));
      canvas.rectangle({left + real(i) * cell, area.y - 9, cell + 0.5, 6}, colour_of(label));
      if (!has_names) return;
      const std::string name = shortened(rows[i].name, longest_label);
      canvas.text({left - 14, area.y + middle}, name, style);
      canvas.turned_text({left + middle, area.bottom() + 6}, -90, name, style);
    });
  }
  const std::string title = "Similarity of each two kernels";
  return {
      "heatmap", title,
      "Dark blocks on the diagonal are kinds of kernel. The bars at the edges show the clusters.",
      canvas.document(title, area.bottom() + names * std::min(1.0, cell / 12) + 2 * margin)};
}

}  // namespace akin::detail::svg
