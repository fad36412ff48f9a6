// What akin knows about its own feature sets beyond their public definition.
#pragma once

#include <string_view>

#include <akin/model/feature_set.hpp>

namespace akin::detail {

enum class Device { cpu, gpu };

/// The defaults are those of a set that a user defines.
struct SetTraits {
  Device device = Device::cpu;
  /// An analysis that names no features uses such a set instead of the device's others, where it
  /// covers more kernels, and never beside them.
  bool is_stand_in = false;
  /// The sampler measures the set, so it says nothing about time outside user mode or in waiting.
  bool is_from_samples = false;
  /// The values follow the kernel's speed, which a busy machine changes.
  bool varies_with_load = false;
  /// The error, as a distance, of a kernel with one sample. It falls with the root of their number.
  double error_of_one_sample = 0;
  /// How to get the set, for a run in which its back end has no status.
  std::string_view remedy;
};

struct BuiltinSet : FeatureSet, SetTraits {
  using FeatureSet::FeatureSet;
};

}  // namespace akin::detail
