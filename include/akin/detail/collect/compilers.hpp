// Names the compilers that built the process's kernels.
#pragma once

#include <cstddef>
#include <set>
#include <string>
#include <string_view>

#include <akin/detail/support/text.hpp>
#include <akin/scope.hpp>

namespace akin::detail {

/// The compilers of the files, loaded so far, that have a scope, call `measure` or include the
/// Kokkos header. They are sorted, so link order doesn't matter. Empty if there is no such file.
inline std::string kernel_compilers() {
  const CompilerNames& added = akin_link_v1.compilers;
  const std::size_t size = __atomic_load_n(&added.size, __ATOMIC_ACQUIRE);
  std::set<std::string_view> names;
  for (std::size_t at = 0; at < size;) {
    const std::string_view name = added.text + at;
    names.insert(name);
    at += name.size() + 1;
  }
  return joined(names, " and ");
}

}  // namespace akin::detail
