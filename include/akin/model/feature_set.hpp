// The definitions of features and of feature sets. docs/extending.md shows how a back end defines a
// set of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/api.hpp>

namespace akin {

/// Names of feature sets or of single features. If the list is empty, akin chooses among the sets
/// that the kernels have; docs/analysis.md gives the rule.
using FeatureNames = std::vector<std::string>;

/// The ratio of two of a kernel's counts, with a fixed scale and weight for comparing it. A good
/// feature says how a kernel works, and doesn't grow with the number of its calls.
struct Feature {
  /// The set's name, a dot and a word, as in `faults.minor`. The count with this name is the
  /// numerator.
  std::string name;
  /// The name of the count that is the denominator. If the kernel has a count named `NAME.weight`,
  /// that count is used instead.
  std::string per;
  /// The name of the count that is the numerator if the kernel has no count called `name`.
  std::string numerator;
  /// The words for the feature in sentences and charts. The default is the last part of its name.
  std::string label;
  /// The distance between two kernels if one has the value 0 and the other has `most`. A distance
  /// of 0.5 is a similarity of 0.37.
  double weight = 1;
  /// The top of the feature's scale, which is 1 for a share.
  double most = 1;
  /// Expands the low end of the scale, for a feature whose small values already change how a kernel
  /// behaves. The value `knee * most` then lies about halfway up the scale, and values above `most`
  /// count as `most`. Zero keeps the scale linear and unbounded.
  double knee = 0;
  /// Whether the feature describes the CPU as much as the code. `diff` leaves such a feature out
  /// when its two sides ran on different machines.
  bool depends_on_cpu = false;
  /// Multiplies the weight in `diff`, for a feature whose change matters more to a regression check
  /// than to similarity.
  double diff_factor = 1;
  /// The name of the feature that this one is a part of, as memory bound is a part of backend
  /// bound. If every kernel has all the parts, they are compared; otherwise the whole is.
  std::string part_of;
  /// The version of the set in which the feature got its present meaning. The feature is left out
  /// when kernels from before that version are compared with kernels from that version on.
  int since = 1;

  /// Sets `label`. Like the other setters, it returns the feature so that calls can be chained.
  Feature& with_label(std::string_view value) { return set(label, value); }
  /// Sets `weight`.
  Feature& with_weight(double value) { return set(weight, value); }
  /// Sets `most`.
  Feature& with_most(double value) { return set(most, value); }
  /// Sets `knee`.
  Feature& with_knee(double value) { return set(knee, value); }
  /// Sets `depends_on_cpu`.
  Feature& depending_on_cpu() { return set(depends_on_cpu, true); }
  /// Sets `since`.
  Feature& since_version(int value) { return set(since, value); }

 private:
  template <class Field, class Value>
  Feature& set(Field& field, Value value) {
    field = value;
    return *this;
  }
};

/// Features that are measured together, and that an analysis by default compares together.
struct FeatureSet {
  /// Makes a set without features.
  explicit FeatureSet(std::string_view set_name) : name{set_name} {}

  /// Appends a feature that is the count `feature_name` divided by the count `per`, and returns it.
  /// The reference is valid until the next feature is appended.
  AKIN_API Feature& add(std::string_view feature_name, std::string_view per = {});

  /// The set's name, in lower-case letters, digits and underscores. It must differ from the names
  /// of akin's own sets.
  std::string name;
  /// The version of the definition. Raise it whenever the definition or the meaning of its counts
  /// changes. Kernels of different versions are compared by the newest definition, with a warning.
  int version = 1;
  /// The set's features. A kernel has a set that you define if it has at least half of them. A
  /// whole and its parts count as one, and features whose `since` is later than the others' are
  /// not required.
  std::vector<Feature> features;
  /// The smallest denominator, such as a number of samples, with which a kernel has any of the
  /// features. It applies to the first feature whose denominator was recorded for the kernel.
  double least_evidence = 0;
  /// Whether analyses use the set only when they are given its name.
  bool only_if_named = false;
  /// The name of the back end that measures the set. Its status explains why a kernel lacks the
  /// set. `Counters::define` fills this field in.
  std::string backend;
};

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/features/feature_set.ipp>
#endif
