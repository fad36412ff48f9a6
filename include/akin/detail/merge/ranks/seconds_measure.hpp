// The value of `UnlikeRank::measure` for a rank that stands out by its time.
#pragma once

namespace akin::detail {

inline constexpr const char* seconds_measure = "seconds";

}  // namespace akin::detail
