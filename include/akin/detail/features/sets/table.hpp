// The `table` set: the columns of a plain CSV file that akin doesn't know.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>

namespace akin::detail {

inline constexpr std::string_view table_prefix = "table.";

/// It has no features of its own: they are those that the kernels of an analysis bring.
inline constexpr FeatureSet table_set{
    "table", 1, Choice::first, {}, nullptr, 0, 0, "they come from a plain CSV file"};

inline bool is_table(const FeatureSet& set) { return set.size == 0; }

}  // namespace akin::detail
