// Decides which kernels a report gives a limit for.
#pragma once

#include <akin/detail/features/features.hpp>

namespace akin::detail {

/// Returns whether the kernel has features from which a limit can be sought. The limit may still
/// come out unknown.
inline bool can_have_limit(const Kernel* kernel) {
  const KernelCounts counts{*kernel};
  return has_set(counts, topdown_set()) || has_set(counts, sampled_set());
}

}  // namespace akin::detail
