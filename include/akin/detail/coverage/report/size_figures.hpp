// The figure that plots the kernels' features against the problem size.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <utility>
#include <vector>

#include <akin/analysis/size_stability.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/page/kernel_index.hpp>
#include <akin/model/features.hpp>
#include <akin/report/figure.hpp>

namespace akin::detail::svg {

/// A curve of values over sizes for each kernel, by the kernel's name.
using Curves = std::map<std::string, std::vector<Point2D>>;

/// Returns the sum of the curves' ranges, as a measure of how much a feature depends on the size.
inline double total_range(const Curves& curves) {
  double sum = 0;
  for (const auto& curve : curves) {
    const auto [least, most] = std::minmax_element(curve.second.begin(), curve.second.end(),
                                                   [](Point2D a, Point2D b) { return a.y < b.y; });
    sum += most->y - least->y;
  }
  return sum;
}

/// Returns the title and the curves of each panel: first the similarity to the largest size, and
/// then the features that change most.
inline std::vector<std::pair<std::string, Curves>> curves_of(
    const SizeStability& stability, const std::map<double, Profile>& sizes) {
  constexpr std::size_t most_features = 5;
  std::vector<std::pair<std::string, Curves>> panels{{"similarity to the largest size", {}}};
  for (const KernelSizes& kernel : stability.kernels) {
    for (const auto& [size, similarity] : kernel.similarities)
      panels[0].second[kernel.name].push_back({size, similarity});
  }
  for (const std::string& feature : stability.features)
    panels.push_back({label_in(stability.feature_labels, feature), {}});
  for (const auto& [size, profile] : sizes) {
    for (const Kernel& kernel : profile.kernels()) {
      const auto values = features(kernel);
      for (std::size_t i = 0; i < stability.features.size(); ++i) {
        const auto value = values.find(stability.features[i]);
        if (value != values.end())
          panels[i + 1].second[kernel.name].push_back({size, value->second});
      }
    }
  }
  std::stable_sort(panels.begin() + 1, panels.end(), [](const auto& a, const auto& b) {
    return total_range(a.second) > total_range(b.second);
  });
  panels.resize(std::min(panels.size(), 1 + most_features));
  return panels;
}

inline Figure features_against_size(const KernelIndex& index, const SizeStability& stability,
                                    const std::map<double, Profile>& sizes) {
  constexpr std::size_t most_in_colour = 8;
  std::vector<std::string> longest;
  for (const Kernel* kernel : index.kernels()) {
    if (longest.size() < most_in_colour) longest.push_back(kernel->name);
  }
  Canvas canvas;
  const double top = marker_legend(canvas, longest);
  std::size_t panels = 0;
  for (const auto& [name, curves] : curves_of(stability, sizes)) {
    std::vector<double> values{0};
    for (const auto& curve : curves) {
      for (const Point2D& spot : curve.second) values.push_back(spot.y);
    }
    Plot plot{canvas, panel(panels++, top),
              Axis::logarithmic("size", {sizes.begin()->first, sizes.rbegin()->first}),
              Axis::linear(name, values)};
    // The longest-running kernels are drawn last, so that they lie on top.
    for (std::size_t i = index.kernels().size(); i-- > 0;) {
      const auto curve = curves.find(index.kernels()[i]->name);
      if (curve == curves.end()) continue;
      canvas.group(curve->first, i, [&] {
        if (i >= most_in_colour) return plot.line(curve->second, grey, R"( opacity="0.3")");
        plot.line(curve->second, colour_of(i));
        for (const Point2D& spot : curve->second) canvas.marker(plot.at(spot), i);
      });
    }
  }
  const std::string title = "Features against size";
  return {"sizes", title,
          "The features that move most with the size. The longest kernels are in colour; picking "
          "any other marks its lines.",
          canvas.document(title, panel(panels - 1, top).bottom())};
}

}  // namespace akin::detail::svg
