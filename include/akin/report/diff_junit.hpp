// A diff as JUnit XML, with a test case for each kernel.
#pragma once

#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// A kernel with a verdict of `fail_on` fails, and one whose character is `unsure` is skipped.
[[nodiscard]] AKIN_API std::string junit_report(const Diff& diff);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/report/junit.ipp>
#endif
