// Chooses the axes of an analysis, once for all of its kernels. docs/analysis.md gives the rule.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/compare/axes.hpp>
#include <akin/detail/compare/nothing_in_common.hpp>
#include <akin/model/feature_set.hpp>

namespace akin::detail {

/// Returns how many kernels have the axes. If there are two sides and no kernel of one side has
/// them, it returns zero, since nothing could be compared.
inline std::size_t kernels_with(const ComparedKernels& members, const Axes& axes) {
  std::size_t covered = 0;
  std::size_t references = 0;
  for (const ComparedKernel& member : members) {
    if (first_missing_axis(member.counts, axes) != nullptr) continue;
    ++covered;
    if (member.is_reference) ++references;
  }
  const bool has_two_sides = members.back().is_reference;
  const bool is_one_sided = references == 0 || references == covered;
  return has_two_sides && is_one_sided ? 0 : covered;
}

/// Keeps a feature from counting twice, once whole and once through its parts, as backend bound
/// would beside memory bound and core bound. The parts are kept if every kernel has them, and
/// otherwise the whole. A feature that was named is always kept.
inline Axes without_overlap(const Axes& axes, const ComparedKernels& members) {
  Axes kept;
  for (const Axis& axis : axes) {
    if (is_table(*axis.set)) {
      kept.push_back(axis);
      continue;
    }
    const bool is_part = !axis.feature.part_of.empty();
    const std::string_view whole = is_part ? axis.feature.part_of : axis.feature.name;
    bool has_parts = false;
    bool all_split = true;
    for (const Axis& part : axes) {
      if (part.feature.part_of != whole) continue;
      has_parts = true;
      for (const ComparedKernel& member : members) {
        all_split = all_split && (feature_value(member.counts, part.feature) ||
                                  first_missing_axis(member.counts, axes) != nullptr);
      }
    }
    const bool is_preferred = is_part ? all_split : !all_split;
    if (axis.named || !has_parts || is_preferred) kept.push_back(axis);
  }
  return kept;
}

/// Returns whether a feature means the same for all kernels that have its set. It doesn't if it was
/// redefined, and only some kernels were recorded before that. If all were, they agree with each
/// other, unless their version lacked the feature.
inline bool has_one_definition(const Axis& axis, const ComparedKernels& members) {
  if (axis.feature.since <= 1) return true;
  bool any_old = false;
  bool any_new = false;
  bool any_value = false;
  for (const ComparedKernel& member : members) {
    if (!has_set(member.counts, *axis.set)) continue;
    if (recorded_version(*member.kernel, *axis.set) < axis.feature.since) {
      any_old = true;
    } else {
      any_new = true;
    }
    if (feature_value(member.counts, axis.feature)) any_value = true;
  }
  if (!any_old) return true;
  return !any_new && any_value;
}

/// Returns whether all the compared kernels have the axis, as far as its set's `common` says.
inline bool is_common(const Axis& axis) {
  if (axis.named || axis.common == nullptr) return true;
  return (*axis.common)[static_cast<std::size_t>(&axis.feature - axis.set->features.data())];
}

/// Leaves out the features that don't mean the same for all kernels, unless they were named.
inline Axes of_shared_definitions(const Axes& axes, const ComparedKernels& members) {
  Axes kept;
  for (const Axis& axis : axes) {
    if (axis.named || has_one_definition(axis, members)) kept.push_back(axis);
  }
  if (std::none_of(kept.begin(), kept.end(), is_common)) {
    fail(
        "the {} features that the kernels share all changed their meaning between the versions "
        "that the kernels were recorded with; measure the older kernels again",
        axes.front().set->name);
  }
  return kept;
}

inline Axes concatenated(const Axes& first, const Axes& second) {
  Axes both;
  for (const Axes* part : {&first, &second}) {
    for (const Axis& axis : *part) both.push_back(axis);
  }
  return both;
}

/// Chooses among akin's own sets for one device. It fills `best` with the set that most kernels
/// have, where the earlier set wins a tie. A later set is added if all those kernels have it too,
/// but stand-in sets are never mixed with the others, except for a table. Returns the number of
/// kernels that have the chosen axes.
inline std::size_t choose_on(Device device, const ComparedKernels& members, Axes& best) {
  std::size_t most_covered = 0;
  for (const BuiltinSet& set : builtin_sets()) {
    if (set.device != device || set.only_if_named) continue;
    Axes axes;
    add_whole_set(axes, set, members);
    if (axes.empty()) continue;
    const std::size_t covered = kernels_with(members, axes);
    if (covered > most_covered) {
      most_covered = covered;
      best.swap(axes);
      continue;
    }
    if (best.empty()) continue;
    const bool is_same_kind = traits_of(*best.front().set).is_substitute == set.is_substitute;
    if (!is_same_kind && !is_table(set)) continue;
    Axes both = concatenated(best, axes);
    if (kernels_with(members, both) == most_covered) best.swap(both);
  }
  return most_covered;
}

/// Chooses among akin's own sets. It takes the CPU's and the GPU's together if most kernels have
/// both; it can't require that of all, since a join leaves a few kernels unmatched. Otherwise it
/// takes the sets of the device that more kernels used.
inline Axes choose_builtin_axes(const ComparedKernels& members) {
  Axes cpu;
  Axes gpu;
  const std::size_t on_cpu = choose_on(Device::cpu, members, cpu);
  const std::size_t on_gpu = choose_on(Device::gpu, members, gpu);
  Axes both = concatenated(cpu, gpu);
  if (2 * kernels_with(members, both) > std::max(on_cpu, on_gpu)) return both;
  return on_gpu > on_cpu ? gpu : cpu;
}

/// Adds a user's set to the chosen axes if that costs the analysis no kernel. The set replaces them
/// only if more than twice as many kernels have it. The bar is high because a user's set may
/// describe just one aspect of a kernel, so a few kernels that are too short for samples must not
/// make all the others lose their sampled features.
inline void consider_users_set(const FeatureSet& set, const ComparedKernels& members,
                               Axes& chosen) {
  Axes axes;
  add_whole_set(axes, set, members);
  const std::size_t covered = chosen.empty() ? 0 : kernels_with(members, chosen);
  Axes both = concatenated(chosen, axes);
  if (kernels_with(members, axes) > 2 * covered) {
    chosen.swap(axes);
  } else if (covered > 0 && kernels_with(members, both) == covered) {
    chosen.swap(both);
  }
}

/// Chooses the axes of an analysis that names no features, and throws if there are none.
inline Axes default_axes(const ComparedKernels& members, std::string_view reference_place) {
  const SharedSets shared{members};
  Axes chosen = choose_builtin_axes(members);
  for (const FeatureSet* set : shared.sets) {
    if (!is_builtin(*set) && !set->only_if_named && !shared.is_ambiguous(*set))
      consider_users_set(*set, members, chosen);
  }
  if (!chosen.empty()) return chosen;
  // The sides may be tables with different columns, and then the error should say so.
  Axes columns;
  for (const FeatureSet* set : shared.sets) {
    if (is_table(*set)) add_whole_set(columns, *set, members);
  }
  fail_nothing_in_common(members, columns, reference_place);
}

/// Returns the axes that `names` selects or, without names, those that akin chooses. Throws if no
/// kernels can be compared on them. The reference kernels must come last in the list, and
/// `reference_place` says in an error where they are.
inline Axes choose_axes(const ComparedKernels& members, const FeatureNames& names = {},
                        std::string_view reference_place = {}) {
  const Axes axes =
      names.empty() ? default_axes(members, reference_place) : named_axes(names, members);
  if (!names.empty() && kernels_with(members, axes) == 0)
    fail_nothing_in_common(members, axes, reference_place);
  return of_shared_definitions(without_overlap(axes, members), members);
}

}  // namespace akin::detail
