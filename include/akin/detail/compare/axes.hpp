// The features that an analysis compares, and how names select them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/support/close_names.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/error.hpp>
#include <akin/model/feature_set.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail {

/// A kernel under analysis, with its counts summed once.
struct Subject {
  const Kernel* kernel;
  Counts counts;
  bool is_reference;  // on the side that the others are compared against
};
using Subjects = std::vector<Subject>;

/// The feature sets that some kernels can be compared by. It points into their origins.
struct SharedSets {
  explicit SharedSets(const Subjects& subjects) : sets{sets_known_to(nullptr)} {
    const Origin* previous = nullptr;
    for (const Subject& subject : subjects) {
      const Origin* origin = subject.kernel->origin.get();
      if (origin == nullptr || origin == std::exchange(previous, origin)) continue;
      for (const FeatureSet& set : origin->feature_sets) add(set);
    }
  }

  [[nodiscard]] bool is_ambiguous(const FeatureSet& set) const {
    return find_set(ambiguous, set.name) != nullptr;
  }

  FeatureSets sets;       // akin's own, and then the newest definition of each other set
  FeatureSets ambiguous;  // those whose newest version has more than one definition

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

struct Axis {
  const FeatureSet* set;
  Feature feature;
  bool named;  // asked for by name, so a kernel can't do without it
};
/// The axes of one set are adjacent.
using Axes = std::vector<Axis>;

/// The axis of a value that was imported with its own weight, and that no set defines.
inline Axis imported_axis(const FeatureSet& set, std::string_view name) {
  Axis axis{&set, {}, false};
  axis.feature.name = name;
  return axis;
}

inline bool uses_device(const Axes& axes, Device device) {
  return std::any_of(axes.begin(), axes.end(), [&](const Axis& axis) {
    return is_builtin(*axis.set) && traits_of(*axis.set).device == device;
  });
}

inline bool starts_a_set(const Axes& axes, std::size_t i) {
  return i == 0 || axes[i].set != axes[i - 1].set;
}

/// A table's column also goes by its heading alone.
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

/// Adds the batch's columns of a table to those from `first` on, which are in order of their names.
[[gnu::cold]] inline void add_columns(Axes& axes, std::size_t first, const FeatureSet& set,
                                      const Counts& counts) {
  std::size_t place = first;
  const std::string prefix = set.name + '.';
  for (auto count = counts.upper_bound(prefix);
       count != counts.end() && starts_with(count->first, prefix); ++count) {
    const std::string& name = count->first;
    if (name.find('.', prefix.size()) != std::string::npos) continue;  // a weight
    while (place < axes.size() && axes[place].feature.name < name) ++place;
    if (place < axes.size() && axes[place].feature.name == name) continue;
    axes.push_back(imported_axis(set, name));
    for (std::size_t i = axes.size() - 1; i > place; --i) std::swap(axes[i], axes[i - 1]);
  }
}

[[gnu::cold]] inline void add_whole_set(Axes& axes, const FeatureSet& set,
                                        const Subjects& subjects) {
  const std::size_t first = axes.size();
  for (std::size_t i = 0; is_table(set) && i < subjects.size(); ++i) {
    for (const Batch& batch : subjects[i].kernel->batches)
      add_columns(axes, first, set, batch.counts);
  }
  for (const Feature& feature : set.features) {
    const Axis axis{&set, feature, false};
    axes.push_back(axis);  // as everywhere else: a move would be more code to compile
  }
}

/// Every feature of every set, and the further values that were imported under a set's name.
inline Axes known_axes(const FeatureSets& sets, const Subjects& subjects) {
  Axes axes;
  for (const FeatureSet* set : sets) {
    add_whole_set(axes, *set, subjects);
    if (is_table(*set)) continue;
    for (const Subject& subject : subjects) {
      for (const auto& count : subject.counts) {
        const std::string& name = count.first;
        if (set_name(name) == set->name && ratio_value(subject.counts, name) &&
            find_axis(axes, name) == nullptr)
          axes.push_back(imported_axis(*set, name));
      }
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

/// The axes point into the kernels' origins, and not into `subjects`.
inline Axes named_axes(const FeatureNames& names, const Subjects& subjects) {
  const SharedSets shared{subjects};
  Axes known = known_axes(shared.sets, subjects);
  Axes of_named_sets;
  for (const std::string& name : names) {
    if (const FeatureSet* set = find_set(shared.ambiguous, set_name(name)))
      throw Error{why_ambiguous(*set)};
    if (const FeatureSet* set = find_set(shared.sets, name)) {
      add_whole_set(of_named_sets, *set, subjects);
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
  if (axes.empty()) throw Error{"no kernel has table features, which come from a plain CSV file"};
  return axes;
}

/// No column of a table is one that all kernels have. Any two with over half of them share one.
[[gnu::cold]] inline bool has_most_columns(const Counts& counts, const Axes& axes) {
  int lead = 0;
  for (const Axis& axis : axes) {
    if (is_table(*axis.set)) lead += feature_value(counts, axis.feature) ? 1 : -1;
  }
  return lead > 0;
}

/// The first axis that keeps a kernel out of an analysis, if any does.
[[gnu::cold]] inline const Axis* lacking_axis(const Counts& counts, const Axes& axes) {
  for (const Axis& axis : axes) {
    if (axis.named && !feature_value(counts, axis.feature)) return &axis;
  }
  for (std::size_t i = 0; i < axes.size(); ++i) {
    if (!starts_a_set(axes, i)) continue;
    const FeatureSet& set = *axes[i].set;
    if (is_table(set) ? !has_most_columns(counts, axes) : !has_set(counts, set)) return &axes[i];
  }
  return nullptr;
}

[[gnu::cold]] inline std::string why_lacking(const Subject& subject, const Axis& axis) {
  if (!has_set(subject.counts, *axis.set)) return why_absent(*subject.kernel, *axis.set);
  if (!axis.named) return "it lacks half or more of the table's columns";
  return fmt::format("{} was not recorded", axis.feature.name);
}

}  // namespace akin::detail
