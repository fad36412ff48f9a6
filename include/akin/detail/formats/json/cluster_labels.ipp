// Reads back the clusters from the JSON report of a clustering.
#pragma once

#include <cstddef>
#include <map>
#include <nlohmann/json.hpp>
#include <string>

#include <akin/io/cluster_labels.hpp>

#include <akin/detail/support/read_file.hpp>

namespace akin {

AKIN_API std::map<std::string, std::size_t> load_cluster_labels(const std::string& path) {
  return detail::parse_file(path, [](const std::string& text) {
    detail::check_json_limits(text);
    const auto json = nlohmann::json::parse(text, nullptr, false);
    if (!json.is_object() || !json.contains("labels") || !json["labels"].is_object()) {
      throw Error{"it is not what `json_report(Clustering)` prints, which has the object 'labels'"};
    }
    std::map<std::string, std::size_t> labels;
    for (const auto& [kernel, label] : json["labels"].items()) {
      if (!label.is_number_unsigned())
        detail::fail("the label of '{}' is no cluster's number", kernel);
      labels[kernel] = label.get<std::size_t>();
    }
    return labels;
  });
}

}  // namespace akin
