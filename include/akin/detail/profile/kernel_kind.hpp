// Tells whether a run's kernels are scopes, or the functions or loops of an unmodified program.
#pragma once

#include <algorithm>
#include <string>
#include <vector>

#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

inline constexpr const char* scopes_kind = "scopes";

/// Returns "functions", "loops" or "scopes". Another tool's regions count as scopes.
inline std::string kind_of_kernels(const Origin& origin) {
  const auto kind = origin.metadata.find(kernels_key);
  const bool is_known =
      kind != origin.metadata.end() && is_one_of(kind->second, {"functions", "loops"});
  return is_known ? kind->second : scopes_kind;
}

/// Returns whether the kernel is a function or a loop. Its time is then CPU time, which was found
/// by counting samples.
inline bool is_unmodified(const Kernel& kernel) {
  return kernel.origin != nullptr && kind_of_kernels(*kernel.origin) != scopes_kind;
}

inline bool is_unmodified(const std::vector<Run>& runs) {
  return !runs.empty() && std::all_of(runs.begin(), runs.end(), [](const Run& run) {
    return kind_of_kernels(run.origin) != scopes_kind;
  });
}

}  // namespace akin::detail
