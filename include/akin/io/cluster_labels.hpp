// Reads back the clusters that `akin cluster --json` printed.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include <akin/detail/api.hpp>

namespace akin {

/// Each kernel's cluster, from the object `labels` of a JSON file.
[[nodiscard]] AKIN_API std::map<std::string, std::size_t> load_cluster_labels(
    const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/json/cluster_labels.ipp>
#endif
