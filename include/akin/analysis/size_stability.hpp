// From which problem size a kernel's features stay put.
#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct SizeStabilityOptions : AnalysisOptions {
  double least_similarity = 0.95;  ///< Between any two sizes at which a kernel is stable.
};

struct KernelSizes {
  std::string name;
  /// The smallest size from which it stays put. Absent if even its two largest sizes differ.
  std::optional<double> stable_from;
  std::map<double, double> similarities;  ///< By size, to the kernel at its largest size.
};

struct SizeStability : Basis {
  double least_similarity = 0;
  std::vector<KernelSizes> kernels;
  /// The sweep again. A comparison of a kernel from here warns if its size is not a stable one.
  Profile profile;
};

/// For runs that differ in the label `size`, and in no other.
[[nodiscard]] AKIN_API SizeStability size_stability(const Profile& runs,
                                                    const SizeStabilityOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/coverage/size_stability.ipp>
#endif
