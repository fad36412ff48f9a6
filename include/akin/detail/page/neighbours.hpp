// What picking a kernel shows: its neighbours, and why they are.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/feature_matrix.hpp>
#include <akin/analysis/match.hpp>
#include <akin/detail/features/labels.hpp>
#include <akin/detail/numeric/points.hpp>
#include <akin/detail/page/cast.hpp>
#include <akin/detail/render/page.hpp>

namespace akin::detail::html {

inline Markup link_to(const Cast& cast, const std::string& name) {
  return name_of_kernel(name, cast.number_of(name));
}

class Reasons {
 public:
  explicit Reasons(const FeatureMatrix& matrix)
      : matrix_{matrix}, means_{centroids(matrix.values, one_cluster(matrix.values))} {
    for (const std::string& name : matrix.kernels) rows_.emplace(name, as_index(rows_.size()));
  }

  /// What sets both apart from the other kernels, and what sets them apart from each other.
  [[nodiscard]] std::string between(std::string_view first, std::string_view second) const {
    const Eigen::Index a = rows_.at(first);
    const Eigen::Index b = rows_.at(second);
    const auto excess = [&](Eigen::Index row, Eigen::Index i) {
      return matrix_.values(row, i) - means_(0, i);
    };
    const std::string alike = two_largest(
        [&](Eigen::Index i) {
          const bool is_same_way = excess(a, i) * excess(b, i) > 0;
          return is_same_way ? std::min(std::abs(excess(a, i)), std::abs(excess(b, i))) : 0;
        },
        [&](Eigen::Index i) { return (excess(a, i) > 0 ? "high " : "low ") + words(i); });
    const std::string apart = two_largest(
        [&](Eigen::Index i) { return std::abs(matrix_.values(a, i) - matrix_.values(b, i)); },
        [&](Eigen::Index i) {
          return words(i) + " (" +
                 pair_text(matrix_.unscaled(a, i), "against", matrix_.unscaled(b, i)) + ')';
        });
    return (alike.empty() ? "" : "Both have " + alike + ". ") +
           (apart.empty() ? "No feature differs much." : "They differ most in " + apart + '.');
  }

 private:
  [[nodiscard]] std::string words(Eigen::Index feature) const {
    return label_in(matrix_.feature_labels, matrix_.features[static_cast<std::size_t>(feature)]);
  }

  template <class Size, class Words>
  [[nodiscard]] std::string two_largest(Size size_of, Words words_for) const {
    constexpr double least = 0.01;
    std::vector<std::pair<double, Eigen::Index>> sizes;
    sizes.reserve(static_cast<std::size_t>(means_.size()));
    for (Eigen::Index i = 0; i < means_.size(); ++i) sizes.emplace_back(size_of(i), i);
    std::sort(sizes.rbegin(), sizes.rend());
    std::string list;
    for (std::size_t i = 0; i < 2 && i < sizes.size() && sizes[i].first >= least; ++i)
      append_item(list, words_for(sizes[i].second), " and ");
    return list;
  }

  const FeatureMatrix& matrix_;
  Matrix means_;  // one row
  std::map<std::string_view, Eigen::Index> rows_;
};

inline Markup neighbours_of(const Cast& cast, const Match& match, const Reasons& reasons) {
  Markup items;
  for (const Neighbour& neighbour : match.nearest) {
    const bool is_tied = std::count(match.tied.begin(), match.tied.end(), neighbour.name) > 0;
    items = items + element("li", link_to(cast, neighbour.name) +
                                      fmt::format(", similarity {:.2f}{}. {}", neighbour.similarity,
                                                  is_tied ? ", tied with the first" : "",
                                                  reasons.between(match.name, neighbour.name)));
  }
  return element("p", match.close ? "Its nearest kernels:" : "Nothing is close. The nearest are:") +
         element("ol", items);
}

}  // namespace akin::detail::html
