// Decides what a diff fails on, and refuses a check that could never fail.
#pragma once

#include <algorithm>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include <akin/analysis/diff.hpp>
#include <akin/detail/compare/choice.hpp>
#include <akin/detail/diff/conditions.hpp>
#include <akin/detail/support/fail.hpp>

namespace akin::detail {

/// Returns whether the check should fail on `slower` in place of `changed`, because other tools
/// recorded both sides and gave times without features. A profile of akin's own that lacks features
/// shows a fault in the measurement, and so does a side that has lost those of the other side.
inline bool falls_back_on_times(const ComparedKernels& members, const DiffOptions& options) {
  if (!options.falls_back_on_times || options.fail_on != std::set{Verdict::changed}) return false;
  const SharedSets shared{members};
  return std::all_of(members.begin(), members.end(), [&](const ComparedKernel& member) {
    const auto is_compared = [&](const FeatureSet* set) {
      return !set->only_if_named && has_set(member.counts, *set);
    };
    return is_imported(*member.kernel->origin) &&
           std::none_of(shared.sets.begin(), shared.sets.end(), is_compared);
  });
}

/// Throws if the check passed only because it had nothing to compare.
inline void require_something_checked(const Diff& result) {
  const std::vector<KernelDiff>& kernels = result.kernels;
  const auto fails_on = [&](Verdict verdict) { return result.fail_on.count(verdict) != 0; };
  const auto none_has = [&](std::optional<double> KernelDiff::*figure) {
    return std::none_of(kernels.begin(), kernels.end(),
                        [&](const KernelDiff& kernel) { return (kernel.*figure).has_value(); });
  };
  if (result.failures > 0 || result.fail_on.empty()) return;
  if (kernels.empty()) {
    std::string message = "no kernel is on both sides, so there is nothing to check";
    for (const Warning& warning : result.warnings) {
      if (warning.code == different_kernels_code) message += ": " + warning.message;
    }
    throw Error{message};
  }
  if (fails_on(Verdict::changed) && none_has(&KernelDiff::distance)) {
    fail("no kernel's character can be checked ('{}': {})", kernels.front().name,
         kernels.front().doubt);
  }
  if ((fails_on(Verdict::slower) || fails_on(Verdict::faster)) && result.compares_times &&
      none_has(&KernelDiff::time_ratio)) {
    throw Error{"no kernel has a time on both sides, so none can be slower or faster"};
  }
}

}  // namespace akin::detail
