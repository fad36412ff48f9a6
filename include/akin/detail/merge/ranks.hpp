// How the ranks of a run differ. Their sums are the run's kernels.
#pragma once

namespace akin::detail {

inline constexpr const char* seconds_measure = "seconds";

}  // namespace akin::detail
