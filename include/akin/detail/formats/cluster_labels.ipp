// Reads kernels' clusters from the JSON report of a clustering, or from a table of classes.
#pragma once

#include <cstddef>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include <akin/io/cluster_labels.hpp>

#include <akin/detail/formats/csv/sheet.hpp>
#include <akin/detail/support/read_file.hpp>

namespace akin::detail {

using ClusterLabels = std::map<std::string, std::size_t>;

inline ClusterLabels labels_in_json(const std::string& text) {
  check_json_limits(text);
  const auto json = nlohmann::json::parse(text, nullptr, false);
  if (!json.is_object() || !json.contains("labels") || !json["labels"].is_object()) {
    throw Error{"it is not what `json_report(Clustering)` prints, which has the object 'labels'"};
  }
  ClusterLabels labels;
  for (const auto& [kernel, label] : json["labels"].items()) {
    if (!label.is_number_unsigned()) fail("the label of '{}' is no cluster's number", kernel);
    labels[kernel] = label.get<std::size_t>();
  }
  return labels;
}

inline ClusterLabels labels_in_table(const std::string& text) {
  table::Sheet sheet{text};
  const std::size_t kernels = sheet.column("kernel");
  const std::size_t classes = sheet.column("class");
  std::map<std::string, std::size_t> numbers;
  ClusterLabels labels;
  sheet.for_each_row({}, [&](const csv::Row& row) {
    const std::size_t number =
        numbers.emplace(sheet.text(row, classes), numbers.size()).first->second;
    const auto& [kernel, kept] = *labels.emplace(sheet.text(row, kernels), number).first;
    if (kept != number) fail("'{}' has another class in an earlier line", kernel);
  });
  return labels;
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::map<std::string, std::size_t> load_cluster_labels(const std::string& path) {
  using namespace detail;
  return parse_file(path, [](const std::string& text) {
    const bool is_table = !looks_like_json(text) && table::separator_of(text);
    return is_table ? labels_in_table(text) : labels_in_json(text);
  });
}

}  // namespace akin
