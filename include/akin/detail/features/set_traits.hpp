// What akin knows about its own feature sets beyond their public definition.
#pragma once

#include <string_view>
#include <vector>

#include <akin/model/feature_set.hpp>

namespace akin::detail {

enum class Device { cpu, gpu };

/// The defaults are those of a set that a user defines.
struct SetTraits {
  Device device = Device::cpu;
  /// Whether the set substitutes for the device's preferred sets. An analysis that names no
  /// features uses it in their place if it covers more kernels, and never together with them.
  bool is_substitute = false;
  /// Whether the sampler measures the set. It then says nothing about time spent waiting or outside
  /// user mode.
  bool is_from_samples = false;
  /// Whether the values depend on the kernel's speed, which other load on the machine changes.
  bool varies_with_load = false;
  /// The error, as a distance, of a kernel with one sample. It falls with the square root of the
  /// number of samples.
  double error_of_one_sample = 0;
  /// Advice on how to get the set, shown if the run has no status of its back end.
  std::string_view remedy;
};

struct BuiltinSet : FeatureSet, SetTraits {
  using FeatureSet::FeatureSet;

  /// Groups of features of which each can stand for the set, though it is not over half of it.
  std::vector<std::vector<std::string_view>> sufficient_groups;
};

}  // namespace akin::detail
