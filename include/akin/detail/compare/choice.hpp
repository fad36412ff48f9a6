// Picks the axes of an analysis, once for all its kernels. That takes little time, so the
// functions are marked cold, which makes them quicker to compile.
#pragma once

#include <cstddef>
#include <string>
#include <string_view>

#include <akin/detail/compare/axes.hpp>
#include <akin/model/feature_set.hpp>

namespace akin::detail {

/// How many kernels have the axes. Zero if a whole side lacks them, since nothing can be compared.
inline std::size_t kernels_with(const Subjects& subjects, const Axes& axes) {
  std::size_t covered = 0;
  std::size_t references = 0;
  for (const Subject& subject : subjects) {
    if (lacking_axis(subject.counts, axes) != nullptr) continue;
    ++covered;
    if (subject.is_reference) ++references;
  }
  const bool has_two_sides = subjects.back().is_reference;
  return has_two_sides && (references == 0 || references == covered) ? 0 : covered;
}

/// The sets that one side has, and why its longest-running kernel lacks the others.
inline std::string describe_side(const Subjects& subjects, bool is_reference, const Axes& wanted) {
  const Subject* longest = nullptr;
  std::size_t size = 0;
  for (const Subject& subject : subjects) {
    if (subject.is_reference != is_reference) continue;
    if (size++ == 0 || subject.kernel->seconds > longest->kernel->seconds) longest = &subject;
  }
  if (longest == nullptr) return {};
  std::string sets;
  const SharedSets shared{subjects};
  for (const FeatureSet* set : shared.sets) {
    bool present = false;
    for (const Subject& subject : subjects) {
      present = present || (subject.is_reference == is_reference && has_set(subject.counts, *set));
    }
    if (!present) continue;
    append_item(sets, set->name, " and ");
    if (set->only_if_named) sets += " (used only if named)";
    if (shared.is_ambiguous(*set)) sets += " (defined in different ways)";
  }
  std::string reasons = wanted.empty() && sets.empty() ? why_featureless(*longest->kernel) : "";
  if (const Axis* axis = lacking_axis(longest->counts, wanted)) {
    reasons = why_lacking(*longest, *axis);
  }
  std::string text = fmt::format(fmt::runtime(size == 1 ? "'{}' has " : "'{}' and {} more have "),
                                 longest->kernel->name, size - 1);
  text += sets.empty() ? "no feature set" : sets.c_str();
  return reasons.empty() ? text : fmt::format("{} ({})", text, reasons);
}

[[noreturn]] inline void fail_nothing_in_common(const Subjects& subjects, const Axes& wanted) {
  const std::string first = describe_side(subjects, false, wanted);
  const std::string second = describe_side(subjects, true, wanted);
  if (second.empty()) fail("no features to compare: {}", first);
  fail("{}: {}, while {}",
       wanted.empty() ? "no feature set in common" : "the chosen features are not in common", first,
       second);
}

/// Keeps a feature's parts where every kernel has them, and otherwise the feature itself.
inline Axes without_overlap(const Axes& axes, const Subjects& subjects) {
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
      for (const Subject& subject : subjects) {
        all_split = all_split && (feature_value(subject.counts, part.feature) ||
                                  lacking_axis(subject.counts, axes) != nullptr);
      }
    }
    if (axis.named || !has_parts || is_part == all_split) kept.push_back(axis);
  }
  return kept;
}

/// Leaves out the features that some kernels have by an older definition, and others by the present
/// one. Old kernels among themselves lose only the features that their version lacked.
inline Axes of_shared_definitions(const Axes& axes, const Subjects& subjects) {
  Axes kept;
  for (const Axis& axis : axes) {
    bool any_old = false;
    bool any_new = false;
    bool any_value = false;
    for (std::size_t i = 0; axis.feature.since > 1 && i < subjects.size(); ++i) {
      if (!has_set(subjects[i].counts, *axis.set)) continue;
      (recorded_version(*subjects[i].kernel, *axis.set) < axis.feature.since ? any_old : any_new) =
          true;
      any_value = any_value || feature_value(subjects[i].counts, axis.feature);
    }
    if (axis.named || !any_old || (!any_new && any_value)) kept.push_back(axis);
  }
  if (kept.empty()) {
    fail(
        "the {} features all changed their meaning between the versions that the kernels were "
        "recorded with; measure the older kernels again",
        axes.front().set->name);
  }
  return kept;
}

inline Axes together(const Axes& first, const Axes& second) {
  Axes both;
  for (const Axes* part : {&first, &second}) {
    for (const Axis& axis : *part) both.push_back(axis);
  }
  return both;
}

/// Fills `best` with the device's set that covers most kernels, and those that can stand beside it
/// for all the same kernels. Returns their number.
inline std::size_t choose_on(Device device, const Subjects& subjects, Axes& best) {
  std::size_t most_covered = 0;
  for (const BuiltinSet& set : builtin_sets()) {
    if (set.device != device || set.only_if_named) continue;
    Axes axes;
    add_whole_set(axes, set, subjects);
    if (axes.empty()) continue;
    if (const std::size_t covered = kernels_with(subjects, axes); covered > most_covered) {
      most_covered = covered;
      best.swap(axes);
    } else if (!best.empty() &&
               (traits_of(*best.front().set).is_stand_in == set.is_stand_in || is_table(set))) {
      Axes both = together(best, axes);
      if (kernels_with(subjects, both) == most_covered) best.swap(both);
    }
  }
  return most_covered;
}

/// Picks among akin's own sets: those of both devices if most kernels have both, since a join
/// leaves a few unmatched; else those of the device that more kernels used.
inline Axes choose_builtin_axes(const Subjects& subjects) {
  Axes cpu;
  Axes gpu;
  const std::size_t on_cpu = choose_on(Device::cpu, subjects, cpu);
  const std::size_t on_gpu = choose_on(Device::gpu, subjects, gpu);
  Axes both = together(cpu, gpu);
  if (2 * kernels_with(subjects, both) > std::max(on_cpu, on_gpu)) return both;
  return on_gpu > on_cpu ? gpu : cpu;
}

/// A user's set stands beside the chosen ones if that costs the analysis no kernel. It replaces
/// them only if it covers more than twice as many kernels: it may describe just one side of a
/// kernel, so a few kernels that are too short for samples must not take the samples from all.
inline void consider_users_set(const FeatureSet& set, const Subjects& subjects, Axes& chosen) {
  Axes axes;
  add_whole_set(axes, set, subjects);
  const std::size_t covered = chosen.empty() ? 0 : kernels_with(subjects, chosen);
  Axes both = together(chosen, axes);
  if (kernels_with(subjects, axes) > 2 * covered) {
    chosen.swap(axes);
  } else if (covered > 0 && kernels_with(subjects, both) == covered) {
    chosen.swap(both);
  }
}

/// The axes of an analysis that names no features. References come last among the subjects.
inline Axes choose_axes(const Subjects& subjects) {
  const SharedSets shared{subjects};
  Axes chosen = choose_builtin_axes(subjects);
  for (const FeatureSet* set : shared.sets) {
    if (!is_builtin(*set) && !set->only_if_named && !shared.is_ambiguous(*set))
      consider_users_set(*set, subjects, chosen);
  }
  if (chosen.empty()) {
    for (const FeatureSet* set : shared.sets) {
      if (is_table(*set))
        add_whole_set(chosen, *set, subjects);  // there may be tables with other columns
    }
    fail_nothing_in_common(subjects, chosen);
  }
  return of_shared_definitions(without_overlap(chosen, subjects), subjects);
}

inline Axes choose_axes(const Subjects& subjects, const FeatureNames& names) {
  if (names.empty()) return choose_axes(subjects);
  const Axes axes = named_axes(names, subjects);
  if (kernels_with(subjects, axes) == 0) fail_nothing_in_common(subjects, axes);
  return of_shared_definitions(without_overlap(axes, subjects), subjects);
}

}  // namespace akin::detail
