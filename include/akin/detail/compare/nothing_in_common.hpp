// The error for kernels that can't be compared: what each side has, and why that won't do.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/compare/axes.hpp>

namespace akin::detail {

/// Returns the first kernel of one side that has the set, or null.
inline const ComparedKernel* first_with_set(const ComparedKernels& members, bool is_reference,
                                            const FeatureSet& set) {
  for (const ComparedKernel& member : members) {
    if (member.is_reference == is_reference && has_set(member.counts, set)) return &member;
  }
  return nullptr;
}

/// Says which sets one side has, and why its longest-running kernel lacks the wanted axes.
inline std::string describe_side(const ComparedKernels& members, bool is_reference,
                                 const Axes& wanted) {
  const ComparedKernel* longest = nullptr;
  std::size_t size = 0;
  for (const ComparedKernel& member : members) {
    if (member.is_reference != is_reference) continue;
    ++size;
    if (longest == nullptr || member.kernel->seconds > longest->kernel->seconds) longest = &member;
  }
  if (longest == nullptr) return {};
  std::string sets;
  const SharedSets shared{members};
  for (const FeatureSet* set : shared.sets) {
    if (first_with_set(members, is_reference, *set) == nullptr) continue;
    append_item(sets, set->name, " and ");
    if (set->only_if_named) sets += " (used only if named)";
    if (shared.is_ambiguous(*set)) sets += " (defined in different ways)";
  }
  std::string reasons = wanted.empty() && sets.empty() ? why_no_features(*longest->kernel) : "";
  if (const Axis* axis = first_missing_axis(longest->counts, wanted)) {
    reasons = why_lacking(*longest, *axis);
  }
  std::string text = fmt::format(fmt::runtime(size == 1 ? "'{}' has " : "'{}' and {} more have "),
                                 longest->kernel->name, size - 1);
  text += sets.empty() ? "no feature set" : sets;
  return reasons.empty() ? text : fmt::format("{} ({})", text, reasons);
}

/// Says why akin chose none of the sets that every side has, or nothing if there is no such set.
inline std::string why_shared_sets_are_unused(const ComparedKernels& members) {
  std::string reasons;
  const SharedSets shared{members};
  for (const FeatureSet* set : shared.sets) {
    const ComparedKernel* own = first_with_set(members, false, *set);
    const ComparedKernel* other = first_with_set(members, members.back().is_reference, *set);
    if (own == nullptr || other == nullptr) continue;
    const auto names = [&](const ComparedKernel* member) {
      return listed(flagged_names(features_present(member->counts, *set), *set));
    };
    std::string reason;
    if (shared.is_ambiguous(*set)) {
      reason = fmt::format("{} is defined in different ways: {}", set->name, why_ambiguous(*set));
    } else if (is_table(*set)) {
      reason = why_columns_are_unused(*set, members);
    } else if (set->only_if_named) {
      reason = fmt::format("{0} is used only if named, as by `akin::FeatureNames` {0}", set->name);
    } else {
      reason =
          fmt::format("the two sides share too little of {}: '{}' has {}, while '{}' has {}",
                      set->name, own->kernel->name, names(own), other->kernel->name, names(other));
    }
    append_item(reasons, reason, "; ");
  }
  return reasons;
}

/// Returns whether each set that one side has is on the other side too, if there is another.
inline bool have_same_sets(const ComparedKernels& members) {
  const SharedSets shared{members};
  return std::all_of(shared.sets.begin(), shared.sets.end(), [&](const FeatureSet* set) {
    return (first_with_set(members, false, *set) == nullptr) ==
           (first_with_set(members, members.back().is_reference, *set) == nullptr);
  });
}

/// `wanted` is empty if the caller named no features. `reference_place` says where the reference
/// kernels are, as " in the baseline" does.
[[noreturn]] inline void fail_nothing_in_common(const ComparedKernels& members, const Axes& wanted,
                                                std::string_view reference_place) {
  const std::string unused = wanted.empty() ? why_shared_sets_are_unused(members) : "";
  if (!unused.empty() && have_same_sets(members)) fail("no features to compare: {}", unused);
  const std::string first = describe_side(members, false, wanted);
  const std::string second = describe_side(members, true, wanted);
  if (second.empty()) fail("no features to compare: {}", first);
  if (!unused.empty()) {
    fail("no feature set in common can be used ({}): {}, while {}{}", unused, first, second,
         reference_place);
  }
  if (first == second) fail("no features to compare: on both sides, {}", first);
  fail("{}: {}, while {}{}",
       wanted.empty() ? "no feature set in common" : "the chosen features are not in common", first,
       second, reference_place);
}

}  // namespace akin::detail
