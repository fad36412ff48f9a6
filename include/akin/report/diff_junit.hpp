// A diff as JUnit XML, with a test case for each kernel.
#pragma once

#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// The diff as a JUnit XML document. A kernel fails if it has a verdict of `DiffOptions::fail_on`,
/// and is skipped if its character is `unsure`, or its time where there are no features to compare.
[[nodiscard]] AKIN_API std::string junit_report(const Diff& diff);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/report/junit.ipp>
#endif
