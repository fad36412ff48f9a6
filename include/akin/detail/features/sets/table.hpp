// The `table` set: the columns of a plain CSV file that akin doesn't know.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view table_prefix = "table.";

/// It has no features of its own: they are those that the kernels of an analysis bring.
inline BuiltinSet define_table_set() {
  BuiltinSet set{"table"};
  set.remedy = "they come from a plain CSV file";
  return set;
}

}  // namespace akin::detail
