// What performance portability is scored from.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <vector>

#include <akin/detail/api.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// One measurement of one implementation on one platform.
struct Timing {
  std::string problem;
  std::string paradigm;
  std::string platform;
  std::optional<double> value;   ///< Positive; absent where the platform is unsupported.
  bool is_seconds = true;        ///< Else it is from a table, in any unit, and may be a rate.
  std::string description = {};  ///< Of a variant, or of an input.
  std::string precision = {};
  double size = 0;                            ///< Zero if there is none.
  std::shared_ptr<const Kernel> kernel = {};  ///< If it is from a profile. Each name is a workload.
};

/// The size of one implementation's source, by Halstead's counts.
struct CodeCounts {
  std::string problem;
  std::string paradigm;
  double sloc = 0;
  double distinct_operators = 0;  ///< n1
  double distinct_operands = 0;   ///< n2
  double operators = 0;           ///< N1
  double operands = 0;            ///< N2
};

struct Timings {
  std::vector<Timing> timings;
  std::vector<CodeCounts> code;
};

/// Each kernel's time per call. A run's label `variant` is its paradigm, and `platform`, or else
/// its machine, its platform. The labels `problem`, `tuning`, `precision` and `size` count too.
[[nodiscard]] AKIN_API Timings timings_of(const Profile& profile);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/timings.ipp>
#endif
