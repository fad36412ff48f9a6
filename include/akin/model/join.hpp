// Puts the CPU and the GPU features of the same kernels into one profile.
#pragma once

#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// The two names of one kernel. `gpu` is a whole name, or the bare name of a function.
struct KernelPair {
  std::string cpu;
  std::string gpu;
};

struct Joining {
  Profile profile;                ///< It has the kernels that stayed unmatched too.
  std::vector<KernelPair> pairs;  ///< With whole names, in the GPU profile's order.
  std::vector<std::string> only_cpu;
  std::vector<std::string> only_gpu;
};

/// Adds the GPU's counts to the CPU kernels of the same names, or of the names that `pairs` gives.
/// Several GPU kernels may add up to one CPU kernel. Runs, labels, calls and times are the CPU's.
[[nodiscard]] AKIN_API Joining join(const Profile& cpu, const Profile& gpu,
                                    const std::vector<KernelPair>& pairs = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/merge/join.ipp>
#endif
