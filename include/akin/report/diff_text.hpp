// A diff as text.
#pragma once

#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// The diff as text: whether it passed, and the verdicts of its kernels.
[[nodiscard]] AKIN_API std::string to_string(const Diff& diff);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/report/text.ipp>
#endif
