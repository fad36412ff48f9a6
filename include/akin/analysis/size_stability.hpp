// Finds the problem size from which each kernel's features stop changing.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The options of `size_stability`.
struct SizeStabilityOptions : AnalysisOptions {
  /// A kernel is stable from a size on if it has at least this similarity to itself between any two
  /// sizes from there on.
  double least_similarity = 0.95;
};

/// How one kernel's features depend on the problem size.
struct KernelSizes {
  std::string name;  ///< The kernel's name.
  /// The smallest size from which the kernel is stable. Absent if even its two largest sizes
  /// differ.
  std::optional<double> stable_from;
  /// For each size, the similarity of the kernel at that size to itself at its largest size.
  std::map<double, double> similarities;
};

/// The result of `size_stability`.
struct SizeStability : Basis {
  double least_similarity = 0;       ///< The threshold that the options gave.
  std::vector<KernelSizes> kernels;  ///< The kernels that have features at two or more sizes.
  /// A copy of the runs, in which each kernel is marked where it ran below its stable size. Any
  /// analysis of such a kernel warns with `below_stable_size`.
  Profile profile;
};

/// Compares each kernel with itself across problem sizes. The runs must differ in the label `size`,
/// and in no other. Throws `Error` unless there are two or more sizes.
[[nodiscard]] AKIN_API SizeStability size_stability(const Profile& runs,
                                                    const SizeStabilityOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/coverage/size_stability.ipp>
#endif
