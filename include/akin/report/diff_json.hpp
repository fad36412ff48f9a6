// A diff as JSON.
#pragma once

#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/detail/api.hpp>

namespace akin {

[[nodiscard]] AKIN_API std::string json_report(const Diff& diff);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/report/json.ipp>
#endif
