// The run times and source code sizes from which performance portability is scored.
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
  std::string problem;   ///< The problem that was solved, such as a matrix product.
  std::string paradigm;  ///< The implementation's programming model, such as CUDA or Kokkos.
  std::string platform;  ///< The machine or device that it ran on.
  /// The result, which is positive. It is absent if the implementation doesn't run on the platform.
  std::optional<double> value;
  /// Whether `value` is in seconds. Otherwise it comes from a table, has any unit, and may be a
  /// rate.
  bool is_seconds = true;
  std::string description = {};  ///< The name of a variant of the implementation, or of an input.
  std::string precision = {};    ///< The floating-point precision, if it is known.
  double size = 0;               ///< The problem size, or zero if there is none.
  /// The measured kernel, if the timing comes from a profile. Each kernel name is a workload of its
  /// own.
  std::shared_ptr<const Kernel> kernel = {};
  bool is_rate = false;  ///< Whether `value` is known to be a rate, of which higher is better.
};

/// The size of one implementation's source code, in lines and in Halstead's counts.
struct CodeCounts {
  std::string problem;            ///< The problem, as in `Timing::problem`.
  std::string paradigm;           ///< The programming model, as in `Timing::paradigm`.
  double sloc = 0;                ///< The number of source lines of code.
  double distinct_operators = 0;  ///< Halstead's n1: the number of different operators.
  double distinct_operands = 0;   ///< Halstead's n2: the number of different operands.
  double operators = 0;           ///< Halstead's N1: the total number of operators.
  double operands = 0;            ///< Halstead's N2: the total number of operands.
};

/// The input of a performance portability analysis.
struct Timings {
  std::vector<Timing> timings;   ///< The measurements.
  std::vector<CodeCounts> code;  ///< The sizes of the implementations, where they are known.
};

/// Returns each kernel's time per call in each run. A run's label `variant` gives the paradigm. Its
/// label `platform`, or else its machine, gives the platform. The labels `problem`, `precision`,
/// `size` and `tuning` (the description) are optional.
///
/// Throws `Error` if a run has no label `variant`, if its `size` is not a positive number, or if a
/// kernel has no time.
[[nodiscard]] AKIN_API Timings timings_of(const Profile& profile);

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/profile/timings.ipp>
#endif
