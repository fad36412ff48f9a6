// Writes pairwise distances and principal components as text.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/analysis/pairwise.hpp>
#include <akin/analysis/pca.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/compare/report/basis_text.hpp>

namespace akin::detail {

/// Returns a matrix as a table, with `corner` above the rows' names. Columns are headed by their
/// numbers, and so are the rows if `rows` is empty.
template <class Matrix>
std::string matrix_text(const std::string& corner, const std::vector<std::string>& rows,
                        const Matrix& values) {
  Table table = table_of({corner}, {});
  for (Eigen::Index i = 0; i < values.cols(); ++i)
    table.add_column(std::to_string(i + 1), Align::right);
  for (Eigen::Index i = 0; i < values.rows(); ++i) {
    std::vector<std::string> row{rows.empty() ? std::to_string(i)
                                              : rows[static_cast<std::size_t>(i)]};
    for (Eigen::Index j = 0; j < values.cols(); ++j) row.push_back(value_text(values(i, j)));
    table.add_row(row);
  }
  return table.folded_text();
}

}  // namespace akin::detail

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
  add_skipped_and_warnings(report, pairwise);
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
  add_skipped_and_warnings(report, pca);
  return report;
}

}  // namespace akin
