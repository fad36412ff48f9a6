// Reads the pairs of kernel names that `join` takes from a CSV file.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/join.hpp>

namespace akin {

/// Reads a CSV file with a CPU name and a GPU name in each row. The header `cpu,gpu` is optional.
/// Throws if the file can't be read, or if a row lacks a name.
[[nodiscard]] AKIN_API std::vector<KernelPair> load_kernel_pairs(const std::string& path);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/formats/csv/kernel_pairs.ipp>
#endif
