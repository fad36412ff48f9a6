// The list of neighbours on a kernel's card, with what each has in common with the kernel and where
// they differ.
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
#include <akin/detail/page/kernel_index.hpp>
#include <akin/detail/render/page.hpp>

namespace akin::detail::html {

/// Returns a kernel's name, which selects the kernel when clicked if the page shows it.
inline Markup link_to(const KernelIndex& index, const std::string& name) {
  return name_of_kernel(name, index.number_of(name));
}

/// Describes a pair of kernels in words, from their rows of the feature matrix.
class PairDescriber {
 public:
  explicit PairDescriber(const FeatureMatrix& matrix)
      : matrix_{matrix}, means_{centroids(matrix.values, one_cluster(matrix.values))} {
    for (const std::string& name : matrix.kernels) rows_.emplace(name, as_index(rows_.size()));
  }

  /// Says in which features both kernels differ from the mean of all kernels in the same direction,
  /// and in which they differ most from each other.
  [[nodiscard]] std::string between(std::string_view first, std::string_view second) const {
    const Eigen::Index a = rows_.at(first);
    const Eigen::Index b = rows_.at(second);
    const auto excess = [&](Eigen::Index row, Eigen::Index i) {
      return matrix_.values(row, i) - means_(0, i);
    };
    const auto common_excess = [&](Eigen::Index i) {
      const bool is_same_way = excess(a, i) * excess(b, i) > 0;
      return is_same_way ? std::min(std::abs(excess(a, i)), std::abs(excess(b, i))) : 0;
    };
    const auto excess_words = [&](Eigen::Index i) {
      return (excess(a, i) > 0 ? "high " : "low ") + words(i);
    };
    const auto difference = [&](Eigen::Index i) {
      return std::abs(matrix_.values(a, i) - matrix_.values(b, i));
    };
    const auto difference_words = [&](Eigen::Index i) {
      return words(i) + " (" +
             pair_text(matrix_.unscaled(a, i), "against", matrix_.unscaled(b, i)) + ')';
    };
    const std::string alike = two_largest(common_excess, excess_words);
    const std::string apart = two_largest(difference, difference_words);
    return (alike.empty() ? "" : "Both have " + alike + ". ") +
           (apart.empty() ? "No feature differs much." : "They differ most in " + apart + '.');
  }

 private:
  [[nodiscard]] std::string words(Eigen::Index feature) const {
    return label_in(matrix_.feature_labels, matrix_.features[static_cast<std::size_t>(feature)]);
  }

  /// Lists the two features with the largest `size_of`, unless that is negligible.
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
  Matrix means_;  // One row, with the mean of each feature.
  std::map<std::string_view, Eigen::Index> rows_;
};

inline Markup neighbours_of(const KernelIndex& index, const Match& match,
                            const PairDescriber& describer) {
  Markup items;
  for (const Neighbour& neighbour : match.nearest) {
    const bool is_tied = std::count(match.tied.begin(), match.tied.end(), neighbour.name) > 0;
    items = items + element("li", link_to(index, neighbour.name) +
                                      fmt::format(", similarity {:.2f}{}. {}", neighbour.similarity,
                                                  is_tied ? ", tied with the first" : "",
                                                  describer.between(match.name, neighbour.name)));
  }
  return element("p", match.close ? "Its nearest kernels:" : "Nothing is close. The nearest are:") +
         element("ol", items);
}

}  // namespace akin::detail::html
