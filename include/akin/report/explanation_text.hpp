// An explanation as text. This header is separate from <akin/report/text.hpp> so that a unit test
// that prints one stays quick to compile.
#pragma once

#include <string>

#include <akin/analysis/explain.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// The similarity and the distance, a table of each feature's share in the distance, each kernel's
/// first hot spots and its parts, and the warnings.
[[nodiscard]] AKIN_API std::string to_string(const Explanation& explanation);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/report/explanation_text.ipp>
#endif
