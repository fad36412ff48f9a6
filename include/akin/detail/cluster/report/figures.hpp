// Two figures of a clustering: the kernels on the first two principal components, and the criteria
// that chose the number of clusters.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/feature_matrix.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/detail/cluster/choose_k.hpp>
#include <akin/detail/cluster/scores.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// Returns the title of a component's axis, with its share of the variance and its strongest
/// feature.
inline std::string component_title(const Pca& pca, const FeatureMatrix& matrix,
                                   Eigen::Index component) {
  if (component >= pca.components.rows()) return "";
  Eigen::Index strongest = 0;
  pca.components.row(component).cwiseAbs().maxCoeff(&strongest);
  const std::string& feature = matrix.features[static_cast<std::size_t>(strongest)];
  return fmt::format("{:.0f}% of the variance; mostly {} {}",
                     100 * pca.variance_shares[static_cast<std::size_t>(component)],
                     pca.components(component, strongest) > 0 ? "higher" : "lower",
                     shortened(label_in(matrix.feature_labels, feature), 40));
}

inline Figure principal_plane(const KernelIndex& index, const FeatureMatrix& matrix) {
  const Pca plane = pca(matrix.values);
  std::vector<Dot> dots;
  for (Eigen::Index i = 0; i < plane.coordinates.rows(); ++i) {
    const double second = plane.coordinates.cols() > 1 ? plane.coordinates(i, 1) : 0;
    dots.push_back(index.dot(matrix.kernels[dots.size()], {plane.coordinates(i, 0), second}));
  }
  // The longest-running kernels come first, so that they are the ones that get a label.
  std::sort(dots.begin(), dots.end(),
            [](const Dot& a, const Dot& b) { return a.kernel < b.kernel; });
  Canvas canvas;
  const Box frame{0, marker_legend(canvas, index.cluster_names()), full_width,
                  dots.size() > 20 ? 520.0 : 340.0};
  Plot{canvas, frame, Axis::linear(component_title(plane, matrix, 0), values_of(dots, &Point2D::x)),
       Axis::linear(component_title(plane, matrix, 1), values_of(dots, &Point2D::y))}
      .scatter(dots);
  const std::string title = "Clusters on the first two principal components";
  return {"pca", title, "The longest kernels are named where there is room; point at the others.",
          canvas.document(title, frame.bottom())};
}

/// Draws a small plot for each criterion.
inline Figure criteria_against_k(const Clustering& clustering) {
  Canvas canvas;
  std::size_t panels = 0;
  for (const auto& [criterion, name] :
       {std::pair{Criterion::silhouette, "silhouette"},
        {Criterion::calinski_harabasz, "Calinski-Harabasz"},
        {Criterion::davies_bouldin, "Davies-Bouldin (lower is better)"},
        {Criterion::dunn, "Dunn"},
        {Criterion::gap, "gap statistic"},
        {Criterion::bic, "BIC"}}) {
    std::vector<Point2D> line;
    std::vector<double> scores;
    for (const ScoresAtK& row : clustering.criteria) {
      const std::optional<double> score = score_in(row, criterion);
      if (!score) continue;
      scores.push_back(*score);
      line.push_back({real(row.k), *score});
    }
    Plot plot{canvas, panel(panels++, margin),
              Axis::linear("clusters", {1, real(clustering.criteria.size())}, 0.04, whole_label),
              Axis::linear(name, scores, 0.08)};
    plot.line({{real(clustering.k), plot.y().low()}, {real(clustering.k), plot.y().high()}},
              vermilion, dashed);
    plot.line(line, blue);
    for (const Point2D& spot : line) {
      const std::vector<Criterion>& votes =
          clustering.criteria[static_cast<std::size_t>(spot.x) - 1].votes;
      canvas.marker(plot.at(spot), 0, std::count(votes.begin(), votes.end(), criterion) > 0);
    }
  }
  const std::string title = "The criteria against the number of clusters";
  return {"criteria", title,
          "A filled dot is a criterion's vote, and the dashed line the number that was chosen.",
          canvas.document(title, panel(panels - 1, margin).bottom())};
}

}  // namespace akin::detail::svg
