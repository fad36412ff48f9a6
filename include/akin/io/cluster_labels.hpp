// Reads kernels' clusters from the JSON report of a clustering, or from a table of classes.
#pragma once

#include <cstddef>
#include <map>
#include <string>

#include <akin/detail/api.hpp>

namespace akin {

/// The number of each kernel's cluster, for `agreement`. The file is JSON with an object `labels`,
/// or a CSV table with the columns `kernel` and `class`, whose classes are numbered as they appear.
/// Throws if the file can't be read or is neither.
[[nodiscard]] AKIN_API std::map<std::string, std::size_t> load_cluster_labels(
    const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/cluster_labels.ipp>
#endif
