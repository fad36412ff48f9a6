// Which kernels a report gives a limit for.
#pragma once

#include <akin/detail/features/features.hpp>

namespace akin::detail {

/// Whether the kernel has features that a limit can be found from, even if it comes out unknown.
inline bool can_have_limit(const Kernel* kernel) {
  const Counts counts = kernel->counts();
  return has_set(counts, topdown_set()) || has_set(counts, sampled_set());
}

}  // namespace akin::detail
