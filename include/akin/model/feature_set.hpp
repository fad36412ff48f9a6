// How features are defined. docs/extending.md shows how a back end brings a set of its own.
#pragma once

#include <string>
#include <string_view>
#include <vector>

namespace akin {

/// Names of feature sets or of single features. With none, akin picks the set that most of the
/// kernels have.
using FeatureNames = std::vector<std::string>;

/// The ratio of two of a kernel's counts, with a fixed scale and weight for comparing it. A good
/// feature says how a kernel works, and doesn't grow with the number of its calls.
struct Feature {
  /// The set's name, a dot and a word, as in `faults.minor`. The count of this name is the
  /// numerator.
  std::string name;
  /// The count that is the denominator. A count named `NAME.weight` takes its place, if the kernel
  /// has one.
  std::string per;
  /// The count that is the numerator for a kernel that has no count called `name`.
  std::string numerator;
  /// What sentences and charts call the feature. By default, they use the last part of its name.
  std::string label;
  /// How far apart two kernels are if one has the value 0 and the other has `most`. A distance of
  /// 0.5 is a similarity of 0.37.
  double weight = 1;
  /// The top of the feature's scale, which is 1 for a share.
  double most = 1;
  /// Stretches the low end of the scale, for a feature of which a little changes a kernel's nature.
  /// The value `knee * most` then lies about halfway, and values above `most` count as `most`.
  /// Zero keeps the scale linear and unbounded.
  double knee = 0;
  /// Whether the feature describes the CPU as much as the code. `diff` leaves such a feature out
  /// when its two sides ran on different machines.
  bool depends_on_cpu = false;
  /// Multiplies the weight in `diff`, for a feature whose change matters more to a regression check
  /// than to similarity.
  double diff_factor = 1;
  /// The name of a feature that this one is a part of. The parts are compared if every kernel has
  /// them all, and otherwise the whole is.
  std::string part_of;
  /// The version of the set in which the feature got its present meaning. It is not compared
  /// between kernels from before that version and kernels from after.
  int since = 1;

  // Each of these sets the field that it names, and returns the feature so that calls can chain.
  Feature& with_label(std::string_view value) { return set(label, value); }
  Feature& with_weight(double value) { return set(weight, value); }
  Feature& with_most(double value) { return set(most, value); }
  Feature& with_knee(double value) { return set(knee, value); }
  Feature& depending_on_cpu() { return set(depends_on_cpu, true); }
  Feature& since_version(int value) { return set(since, value); }

 private:
  template <class Field, class Value>
  Feature& set(Field& field, Value value) {
    field = value;
    return *this;
  }
};

/// Features that are measured together, and that an analysis takes or leaves as a whole.
struct FeatureSet {
  explicit FeatureSet(std::string_view set_name) : name{set_name} {}

  /// Appends a feature. The reference is valid until the next one is appended.
  [[gnu::noinline]] Feature& add(std::string_view feature_name, std::string_view per = {}) {
    Feature& feature = features.emplace_back();
    feature.name = feature_name;
    feature.per = per;
    return feature;
  }

  /// Lower-case letters, digits and underscores. It must differ from the names of akin's own sets.
  std::string name;
  /// Raise it with each change to the definition or to what the counts mean. Kernels of different
  /// versions are compared by the newest definition, with a warning.
  int version = 1;
  /// A kernel has the set if it has the first of these.
  std::vector<Feature> features;
  /// The least denominator of the first feature that gives a kernel the set, such as a number of
  /// samples.
  double least_evidence = 0;
  /// Keeps the set out of analyses that don't name it.
  bool only_if_named = false;
  /// The back end that measures the set, whose status explains why a kernel lacks it.
  /// `Counters::define` needs none, as akin fills it in.
  std::string backend;
};

}  // namespace akin
