// The `table` set: the columns of a plain CSV file that are not akin's own features.
#pragma once

#include <string_view>

#include <akin/detail/features/feature.hpp>
#include <akin/detail/features/set_traits.hpp>

namespace akin::detail {

inline constexpr std::string_view table_prefix = "table.";

/// The set defines no features. An analysis uses whichever columns its kernels have.
inline BuiltinSet define_table_set() {
  BuiltinSet set{"table"};
  set.remedy = "they come from a plain CSV file";
  return set;
}

}  // namespace akin::detail
