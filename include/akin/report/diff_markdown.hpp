// A diff as a comment for a pull request, in the Markdown of GitHub and GitLab.
#pragma once

#include <string>

#include <akin/analysis/diff.hpp>
#include <akin/detail/api.hpp>

namespace akin {

/// The diff as Markdown. Rows that would exceed GitHub's size limit for a comment are left out, and
/// their number is given.
[[nodiscard]] AKIN_API std::string markdown_report(const Diff& diff);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/report/markdown.ipp>
#endif
