// An explanation as text. Test files include this, so it needs no more than `explain` does.
#pragma once

#include <string>

#include <akin/analysis/explain.hpp>
#include <akin/detail/api.hpp>

namespace akin {

[[nodiscard]] AKIN_API std::string to_string(const Explanation& explanation);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/compare/report/explanation_text.ipp>
#endif
