// Puts the CPU and the GPU features of the same kernels into one profile.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The names that one kernel has in a CPU profile and in a GPU profile.
struct KernelPair {
  std::string cpu;  ///< The exact name in the CPU profile.
  std::string gpu;  ///< The full name in the GPU profile, or the bare name of its function.
};

/// The result of `join`.
struct Joining {
  Profile profile;  ///< The joined profile, which also has the kernels that found no partner.
  /// The kernels that were paired, by their full names and in the GPU profile's order.
  std::vector<KernelPair> pairs;
  std::vector<std::string> only_cpu;  ///< The CPU kernels without a partner.
  std::vector<std::string> only_gpu;  ///< The GPU kernels without a partner.
};

/// Adds the counts of each GPU kernel to the CPU kernel of the same name, or to the one that
/// `pairs` gives. Several GPU kernels may be added to one CPU kernel. The runs, the labels, and the
/// calls and times of paired kernels are those of the CPU profile.
///
/// Throws `Error` if a profile is empty or has mixed labels, if only `cpu` has GPU features, if a
/// name in `pairs` is unknown or ambiguous, if the pairs conflict, or if no kernel finds a partner.
[[nodiscard]] AKIN_API Joining join(const Profile& cpu, const Profile& gpu,
                                    const std::vector<KernelPair>& pairs = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/merge/join.ipp>
#endif
