// Writes the result of `diff` as JUnit XML, with a test case for each kernel.
#pragma once

#include <cstddef>
#include <optional>
#include <string>

#include <akin/report/diff_junit.hpp>

#include <akin/detail/diff/report/words.hpp>
#include <akin/detail/render/markup.hpp>

namespace akin::detail {

/// Returns both verdicts on a kernel as one line.
inline std::string verdicts_text(const KernelDiff& kernel) {
  std::string finding = "character " + name_of(kernel.character);
  if (!kernel.doubt.empty()) finding += ": " + kernel.doubt;
  if (const std::string moved = movement_words(kernel); !moved.empty())
    finding += " (" + moved + ')';
  return finding + "; time " + time_words(kernel);
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string junit_report(const Diff& diff) {
  using namespace detail;
  std::string cases;
  std::size_t skipped = 0;
  const auto add = [&](const auto& kernel, const std::string& finding, bool fails, bool is_unsure) {
    const std::optional<double> share = known_share(kernel);
    const std::string text =
        escaped(share ? fmt::format("{}; {} of {}", finding, percent_text(share),
                                    whole_of_shares(diff.counts_whole_run))
                      : finding);
    std::string outcome = fmt::format("<system-out>{}</system-out>", text);
    if (is_unsure) outcome = fmt::format(R"(<skipped message="{}"/>)", text);
    if (fails) outcome = fmt::format(R"(<failure type="akin" message="{0}">{0}</failure>)", text);
    if (is_unsure && !fails) ++skipped;
    cases += fmt::format(R"(    <testcase classname="akin.diff" name="{}">{}</testcase>)"
                         "\n",
                         escaped(kernel.name), outcome);
  };
  const bool checks_times =
      diff.fail_on.count(Verdict::slower) + diff.fail_on.count(Verdict::faster) > 0;
  for (const KernelDiff& kernel : diff.kernels) {
    const bool lacks_time = !kernel.baseline_seconds || !kernel.current_seconds;
    const Verdict main_verdict = diff.features.empty() ? kernel.time : kernel.character;
    add(kernel, verdicts_text(kernel), kernel.fails,
        main_verdict == Verdict::unsure || (checks_times && lacks_time));
  }
  for (const LoneKernel& kernel : diff.added)
    add(kernel, "added", diff.fail_on.count(Verdict::added) != 0, false);
  for (const LoneKernel& kernel : diff.removed)
    add(kernel, "removed", diff.fail_on.count(Verdict::removed) != 0, false);
  std::string notes = escaped(diff_summary(diff)) + '\n' + escaped(diff_basis(diff)) + '\n';
  for (const Warning& warning : diff.warnings)
    notes += "warning: " + escaped(warning.message) + '\n';
  return fmt::format(R"(<?xml version="1.0" encoding="UTF-8"?>
<testsuites>
  <testsuite name="akin diff" tests="{}" failures="{}" errors="0" skipped="{}">
{}    <system-out>{}</system-out>
  </testsuite>
</testsuites>
)",
                     diff.kernels.size() + diff.added.size() + diff.removed.size(), diff.failures,
                     skipped, cases, notes);
}

}  // namespace akin
