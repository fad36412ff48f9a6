// Writes the result of `diff` as a comment for a pull request, in the Markdown of GitHub and
// GitLab.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/report/diff_markdown.hpp>

#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/render/markup.hpp>

namespace akin::detail {

/// Returns the rows of the table, with the verdicts that fail in bold.
inline std::vector<std::string> markdown_rows(const Diff& diff) {
  std::vector<std::string> rows;
  const auto marked = [&](Verdict verdict, const std::string& words) {
    return diff.fail_on.count(verdict) != 0 ? "**" + words + "**" : words;
  };
  const auto add = [&](const auto& kernel, const std::string& character, const std::string& time,
                       const std::string& moved) {
    rows.push_back(fmt::format("| {} | {} | {} | {} | {} |\n", markdown_code(kernel.name, true),
                               percent_text(known_share(kernel)), character, time,
                               moved.empty() ? "" : markdown_code(moved, true)));
  };
  for (const KernelDiff* kernel : notable_kernels(diff)) {
    const std::string time = time_words(*kernel);
    add(*kernel, marked(kernel->character, character_words(diff, *kernel)),
        kernel->time == Verdict::unsure ? time : marked(kernel->time, time),
        movement_words(*kernel));
  }
  for (const LoneKernel& kernel : diff.added) add(kernel, marked(Verdict::added, "added"), "", "");
  for (const LoneKernel& kernel : diff.removed)
    add(kernel, marked(Verdict::removed, "removed"), "", "");
  return rows;
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string markdown_report(const Diff& diff) {
  using namespace detail;
  // This keeps the report under GitHub's limit for a comment.
  constexpr std::size_t longest = 60'000;
  std::string report =
      fmt::format("### akin diff: {}\n\n{}.\n", outcome_of(diff), diff_summary(diff));
  for (const Warning& warning : diff.warnings)
    report += "\n> **Warning:** " + markdown_code(warning.message) + '\n';
  const std::vector<std::string> rows = markdown_rows(diff);
  if (!rows.empty()) {
    report += "\n| Kernel | Share | Character | Time | What moved |\n|---|--:|---|---|---|\n";
  }
  std::size_t shown = 0;
  while (shown < rows.size() && report.size() + rows[shown].size() < longest) {
    report += rows[shown];
    ++shown;
  }
  if (shown < rows.size()) report += fmt::format("\nAnd {} more.\n", rows.size() - shown);
  if (!rows.empty()) add_paragraph(report, share_note(diff));
  std::size_t unjudged = 0;
  for (const auto& list : unjudged_kernels(diff)) unjudged += list.second.size();
  if (unjudged > 0) report += "\nToo little to compare in " + counted(unjudged, "kernel") + ".\n";
  return report + '\n' + diff_basis(diff) + ".\n";
}

}  // namespace akin
