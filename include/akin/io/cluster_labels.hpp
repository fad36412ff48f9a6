// Reads back the clusters from the JSON report of a clustering.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include <akin/detail/api.hpp>

namespace akin {

/// The number of each kernel's cluster, from the object `labels` of a JSON file, for `agreement`.
/// Throws if the file can't be read or has no such object.
[[nodiscard]] AKIN_API std::map<std::string, std::size_t> load_cluster_labels(
    const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/json/cluster_labels.ipp>
#endif
