// A run: the kernels of one execution of a program.
#pragma once

#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <akin/model/error.hpp>
#include <akin/model/hotspot.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/origin.hpp>

namespace akin {

/// Keys and values that tell one experiment from another, such as `size` or `variant`.
using Labels = std::map<std::string, std::string>;

struct Ranks;  // in <akin/model/ranks.hpp>

/// One execution of a program, over all its threads.
struct Run {
  Labels labels;                  ///< The experiment that this run belongs to.
  Origin origin;                  ///< Where and how the run was measured.
  std::vector<Kernel> kernels;    ///< What was measured, by kernel.
  std::vector<Warning> warnings;  ///< Reasons to doubt the measurements.
  /// How the ranks differ if the run is the sum of several ranks, and otherwise null.
  std::shared_ptr<const Ranks> ranks = {};
  /// The CPU time that belongs to no kernel. Only the sampler records it.
  std::optional<OutsideScopes> outside_scopes = {};
};

}  // namespace akin
