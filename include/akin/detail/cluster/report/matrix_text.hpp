// Distances and principal components as text.
#pragma once

#include <Eigen/Core>
#include <cstddef>
#include <string>
#include <vector>

#include <akin/detail/compare/report/basis_text.hpp>

namespace akin::detail {

/// Rows without a name go by their number, as columns do.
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
