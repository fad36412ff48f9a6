// A diff as JSON.
#pragma once

#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// The diff as a JSON object, with the verdicts of each kernel. docs/command.md lists the keys.
[[nodiscard]] AKIN_API std::string json_report(const Diff& diff);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/report/json.ipp>
#endif
