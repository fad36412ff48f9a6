#pragma once

#include <string>
#include <vector>

#include <akin/analysis/pairwise.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/cluster/report/matrix_text.hpp>

namespace akin {

AKIN_API std::string to_string(const PairwiseDistances& pairwise) {
  using namespace detail;
  std::vector<std::string> rows;
  rows.reserve(pairwise.kernels.size());
  for (const std::string& kernel : pairwise.kernels)
    rows.push_back(fmt::format("{} {}", rows.size() + 1, kernel));
  std::string report = fmt::format("distances between {}, by {}\n", counted(rows.size(), "kernel"),
                                   basis_phrase(pairwise));
  add_paragraph(report, matrix_text("kernel", rows, pairwise.distances));
  add_doubts(report, pairwise);
  return report;
}

AKIN_API std::string to_string(const Pca& pca) {
  using namespace detail;
  std::string shares;
  for (const double share : pca.variance_shares) append_item(shares, percent_text(share));
  std::string report = fmt::format("the principal components hold {} of the variance", shares);
  report += pca.features.empty() ? "\n" : fmt::format(" of {}\n", basis_phrase(pca));
  add_paragraph(report, matrix_text("feature", pca.features, pca.components.transpose()));
  add_paragraph(report, matrix_text("kernel", pca.kernels, pca.coordinates));
  add_doubts(report, pca);
  return report;
}

}  // namespace akin
