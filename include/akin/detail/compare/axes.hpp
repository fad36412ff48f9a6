// The axes of an analysis, which are the features that it compares: how names select them, and
// which kernels have them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <memory>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/compare/common_features.hpp>
#include <akin/detail/features/column_kinds.hpp>
#include <akin/detail/features/features.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// A kernel in an analysis, with the counts of its batches summed once.
struct ComparedKernel {
  const Kernel* kernel;
  KernelCounts counts;
  bool is_reference;  // Whether it is on the side that the other kernels are compared against.
};
using ComparedKernels = std::vector<ComparedKernel>;

/// Returns two kernels as the two sides of a comparison.
inline ComparedKernels pair_of(const Kernel& a, const Kernel& b) {
  return {{&a, KernelCounts{a}, false}, {&b, KernelCounts{b}, true}};
}

/// The feature sets that are defined for some kernels. It points into the kernels' origins, which
/// must outlive it.
struct SharedSets {
  explicit SharedSets(const ComparedKernels& members) : sets{sets_known_to(nullptr)} {
    const Origin* previous = nullptr;
    for (const ComparedKernel& member : members) {
      const Origin* origin = member.kernel->origin.get();
      if (origin == nullptr || origin == previous) continue;
      previous = origin;
      for (const FeatureSet& set : origin->feature_sets) add(set);
    }
  }

  [[nodiscard]] bool is_ambiguous(const FeatureSet& set) const {
    return find_set(ambiguous, set.name) != nullptr;
  }

  FeatureSets sets;       // akin's own sets, and then the newest definition of each other set.
  FeatureSets ambiguous;  // The sets whose newest version has more than one definition.

 private:
  void add(const FeatureSet& set) {
    const FeatureSet* known = find_set(sets, set.name);
    if (known == nullptr) {
      sets.push_back(&set);
    } else if (set.version > known->version) {
      std::replace(sets.begin(), sets.end(), known, &set);
      ambiguous.erase(std::remove(ambiguous.begin(), ambiguous.end(), known), ambiguous.end());
    } else if (set.version == known->version && !is_same_definition(set, *known) &&
               !is_ambiguous(set)) {
      ambiguous.push_back(known);
    }
  }
};

inline std::string why_ambiguous(const FeatureSet& set) {
  return fmt::format(
      "the kernels have different definitions of version {} of the {} features; measure them with "
      "one definition, or give the newer one a higher version",
      set.version, set.name);
}

/// A feature that an analysis compares, which is one dimension of the kernels' points.
struct Axis {
  const FeatureSet* set;
  const Feature& feature;
  bool named = false;  // The caller named this very feature, so a kernel that lacks it is skipped.
  std::shared_ptr<Feature> imported = {};  // Owns `feature` if the set doesn't define it.
  // The features of the set that the compared kernels share. Null if those have the same features.
  std::shared_ptr<const FeatureFlags> common = {};
};
/// A list of axes, in which those of one set are adjacent.
using Axes = std::vector<Axis>;

/// Adds the axis of a value that was imported with its own weight, and that no set defines.
inline void add_imported_axis(Axes& axes, const FeatureSet& set, std::string_view name) {
  const auto feature = std::make_shared<Feature>();
  feature->name = name;
  axes.push_back({&set, *feature, false, feature});
}

inline bool uses_device(const Axes& axes, Device device) {
  return std::any_of(axes.begin(), axes.end(), [&](const Axis& axis) {
    return is_builtin(*axis.set) && traits_of(*axis.set).device == device;
  });
}

inline bool starts_a_set(const Axes& axes, std::size_t i) {
  return i == 0 || axes[i].set != axes[i - 1].set;
}

/// Returns whether `name` selects the axis. A table's column can also be selected by its heading,
/// without the set's name in front.
inline bool is_called(const Axis& axis, std::string_view name) {
  const std::string_view own = axis.feature.name;
  return own == name || (is_table(*axis.set) && column_heading(own) == name);
}

inline Axis* find_axis(Axes& axes, std::string_view name) {
  for (Axis& axis : axes) {
    if (is_called(axis, name)) return &axis;
  }
  return nullptr;
}

/// Returns the names of the set's ratios that any kernel has with a weight of their own, as
/// imported values do.
inline std::set<std::string> imported_names(const FeatureSet& set, const ComparedKernels& members) {
  const std::string prefix = set.name + '.';
  std::set<std::string> names;
  for (const ComparedKernel& member : members) {
    CountsView{member.counts}.for_each_name(prefix, [&](const std::string& name) {
      if (names.count(name) == 0 && ratio_value(member.counts, name)) names.insert(name);
    });
  }
  return names;
}

/// Returns the headings of the table's columns that are compared only if they are named.
inline std::vector<std::string> bookkeeping_columns(const FeatureSet& table,
                                                    const ComparedKernels& members) {
  std::vector<std::string> headings;
  for (const std::string& name : imported_names(table, members)) {
    if (is_bookkeeping(column_heading(name))) headings.emplace_back(column_heading(name));
  }
  return headings;
}

/// Returns why some columns are not compared, or an empty string if all are.
inline std::string why_columns_are_unused(const FeatureSet& table, const ComparedKernels& members) {
  const std::vector<std::string> headings = bookkeeping_columns(table, members);
  if (headings.empty()) return {};
  return fmt::format(
      "a table's ids, repetitions, sizes and times are compared only if they are named as "
      "features: {}",
      listed(headings));
}

/// Adds an axis for each of the set's features. Those of a table are the columns that any kernel
/// has, other than ids, repetitions, sizes and times.
inline void add_whole_set(Axes& axes, const FeatureSet& set, const ComparedKernels& members) {
  if (is_table(set)) {
    for (const std::string& name : imported_names(set, members)) {
      if (!is_bookkeeping(column_heading(name))) add_imported_axis(axes, set, name);
    }
    return;
  }
  CommonFeatures finder{set};
  for (const ComparedKernel& member : members) finder.add(member.counts, member.is_reference);
  const std::shared_ptr<const FeatureFlags> common = finder.find();
  for (const Feature& feature : set.features) axes.push_back({&set, feature, false, {}, common});
}

/// Returns an axis for every feature of every set, and for each further value that was imported
/// under a set's name.
inline Axes known_axes(const FeatureSets& sets, const ComparedKernels& members) {
  Axes axes;
  for (const FeatureSet* set : sets) {
    add_whole_set(axes, *set, members);
    for (const std::string& name : imported_names(*set, members)) {
      if (find_axis(axes, name) == nullptr) add_imported_axis(axes, *set, name);
    }
  }
  return axes;
}

[[noreturn]] inline void fail_unknown_feature(std::string_view name, const FeatureSets& sets,
                                              const Axes& known) {
  std::vector<std::string_view> names;
  names.reserve(sets.size() + known.size());
  for (const FeatureSet* set : sets) names.emplace_back(set->name);
  for (const Axis& axis : known) names.emplace_back(axis.feature.name);
  fail("no feature or feature set is named '{}'; {}", name, suggest(name, names));
}

/// Returns the axes that the names of sets and features select, and throws for an unknown name. The
/// axes point into the kernels' origins, so they may outlive the list of kernels.
inline Axes named_axes(const FeatureNames& names, const ComparedKernels& members) {
  const SharedSets shared{members};
  Axes known = known_axes(shared.sets, members);
  Axes of_named_sets;
  for (const std::string& name : names) {
    if (const FeatureSet* set = find_set(shared.ambiguous, set_name(name)))
      throw Error{why_ambiguous(*set)};
    if (const FeatureSet* set = find_set(shared.sets, name)) {
      add_whole_set(of_named_sets, *set, members);
    } else if (Axis* axis = find_axis(known, name)) {
      axis->named = true;
    } else {
      fail_unknown_feature(name, shared.sets, known);
    }
  }
  Axes axes;
  for (const Axis& axis : known) {
    if (axis.named || find_axis(of_named_sets, axis.feature.name) != nullptr) axes.push_back(axis);
  }
  if (!axes.empty()) return axes;
  // Only a table can be named and yet have no axes.
  const std::string unused = why_columns_are_unused(*find_set(shared.sets, names.front()), members);
  throw Error{unused.empty() ? "no kernel has table features, which come from a plain CSV file"
                             : unused};
}

/// Returns whether a kernel has over half of the table's columns. No particular column is required
/// of every kernel, but any two kernels that have over half of them share at least one.
inline bool has_most_columns(CountsView counts, const Axes& axes) {
  std::size_t columns = 0;
  std::size_t present = 0;
  for (const Axis& axis : axes) {
    if (!is_table(*axis.set)) continue;
    ++columns;
    if (feature_value(counts, axis.feature)) ++present;
  }
  return 2 * present > columns;
}

/// Returns whether a kernel shares enough of the axis's set with the other compared kernels.
inline bool shares_set(CountsView counts, const Axis& axis) {
  if (axis.common == nullptr) return has_set(counts, *axis.set);
  return stands_for_set(in_both(features_present(counts, *axis.set), *axis.common), *axis.set);
}

/// Returns the first axis whose absence keeps a kernel out of the analysis, or null if the kernel
/// can take part. A kernel needs every feature that was named, and every set that is compared
/// beyond its named features.
inline const Axis* first_missing_axis(CountsView counts, const Axes& axes) {
  for (const Axis& axis : axes) {
    if (axis.named && !has_feature(counts, *axis.set, axis.feature)) return &axis;
  }
  const FeatureSet* checked = nullptr;
  for (const Axis& axis : axes) {
    if (axis.named || axis.set == checked) continue;
    checked = axis.set;
    if (is_table(*axis.set) ? !has_most_columns(counts, axes) : !shares_set(counts, axis))
      return &axis;
  }
  return nullptr;
}

/// Says why a kernel lacks the axis that `first_missing_axis` returned.
inline std::string why_lacking(const ComparedKernel& member, const Axis& axis) {
  const FeatureSet& set = *axis.set;
  const bool is_set_there = has_set(member.counts, set);
  if (axis.named && (is_set_there || has_part_of_set(member.counts, set)))
    return fmt::format("{} was not recorded", axis.feature.name);
  if (!is_set_there) return why_absent(*member.kernel, member.counts, set);
  if (is_table(set)) return "it lacks half or more of the table's columns";
  return fmt::format("it shares too little of {} with the other kernels, which have {}", set.name,
                     listed(flagged_names(*axis.common, set)));
}

}  // namespace akin::detail
