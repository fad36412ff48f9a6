// What all JSON reports share.
#pragma once

#include <nlohmann/json.hpp>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/matrix.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/compare/report/option_names.hpp>

namespace akin::detail {

/// The final text of a report. Invalid UTF-8 becomes U+FFFD, and everything beyond ASCII is
/// escaped, since C1 control codes could otherwise control a terminal.
inline std::string json_text(const nlohmann::json& json) {
  return json.dump(2, ' ', true, nlohmann::json::error_handler_t::replace) + '\n';
}

template <class Value>
nlohmann::json or_null(const std::optional<Value>& value) {
  return value ? nlohmann::json(*value) : nlohmann::json();
}

/// An array with `report(item)` for each item.
template <class Items, class Report>
nlohmann::json array_of(const Items& items, Report report) {
  auto array = nlohmann::json::array();
  for (const auto& item : items) array.push_back(report(item));
  return array;
}

/// The matrix as an array of its rows.
inline nlohmann::json rows_report(const Matrix& matrix) {
  auto rows = nlohmann::json::array();
  for (Eigen::Index i = 0; i < matrix.rows(); ++i) {
    nlohmann::json& row = rows.emplace_back();
    for (Eigen::Index j = 0; j < matrix.cols(); ++j) row.push_back(matrix(i, j));
  }
  return rows;
}

inline nlohmann::json warnings_report(const std::vector<Warning>& warnings) {
  return array_of(warnings, [](const Warning& warning) -> nlohmann::json {
    return {{"code", warning.code}, {"message", warning.message}};
  });
}

inline nlohmann::json basis_report(const Basis& basis) {
  const auto skipped = [](const Skipped& kernel) -> nlohmann::json {
    return {
        {"name", kernel.name}, {"reason", kernel.reason}, {"is_reference", kernel.is_reference}};
  };
  return {{"sets", basis.sets},
          {"features", basis.features},
          {"scale", name_in(scale_names(), basis.scale)},
          {"metric", name_in(metric_names(), basis.metric)},
          {"skipped", array_of(basis.skipped, skipped)},
          {"warnings", warnings_report(basis.warnings)}};
}

}  // namespace akin::detail
