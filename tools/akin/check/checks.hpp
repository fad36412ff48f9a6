// Turns the readings of the trials into the list of checks that `akin doctor --check` prints.
#pragma once

#include <algorithm>
#include <array>
#include <string>
#include <vector>

#include <akin/detail/features/gpu_metrics.hpp>
#include <akin/detail/render/table.hpp>

#include "cpu_rules.hpp"
#include "gpu_rules.hpp"

namespace akin::check {

/// Applies all rules to the readings. A check of a `required` back end fails instead of being
/// skipped.
inline std::vector<Check> checks_of(const Readings& readings,
                                    const std::vector<std::string>& required = {}) {
  Judge judge{readings};
  const std::string& failure = readings.at(doctor_trial).failure;
  if (!failure.empty())
    judge.checks.push_back({"doctor", "it tries each back end", {Result::failed, failure}});
  judge_cpu(judge);
  judge_gpu(judge);
  for (Check& check : judge.checks) {
    const bool is_required = std::count(required.begin(), required.end(), check.backend) > 0;
    if (!is_required || check.verdict.result != Result::skipped) continue;
    check.verdict = {Result::failed, "it is required, but " + check.verdict.detail};
  }
  return judge.checks;
}

inline long count_of(const std::vector<Check>& checks, Result result) {
  return std::count_if(checks.begin(), checks.end(),
                       [&](const Check& check) { return check.verdict.result == result; });
}

inline const char* name_of(Result result) {
  return std::array{"passed", "failed", "skipped"}.at(static_cast<std::size_t>(result));
}

inline std::string text_of(const std::vector<Check>& checks) {
  detail::Table table = detail::table_of({"back end", "check", "result", "detail"}, {});
  const Check* previous = nullptr;
  for (const Check& check : checks) {
    const bool repeats = previous != nullptr && previous->backend == check.backend &&
                         previous->verdict.detail == check.verdict.detail &&
                         check.verdict.result != Result::passed;
    table.add_row({check.backend, check.name, name_of(check.verdict.result),
                   repeats ? "the same" : check.verdict.detail});
    previous = &check;
  }
  return fmt::format("{}\n{} passed, {} failed, {} skipped\n", table.text(),
                     count_of(checks, Result::passed), count_of(checks, Result::failed),
                     count_of(checks, Result::skipped));
}

}  // namespace akin::check
