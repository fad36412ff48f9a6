// Measures how much of an application's time a proxy or a benchmark suite represents.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// A kernel of the proxy that stands for a group of the application's kernels.
struct Representative {
  std::string name;                     ///< The name of the proxy's kernel.
  double weight = 0;                    ///< The share of the application's time that it stands for.
  std::vector<std::string> stands_for;  ///< The application's kernels that it stands for.
};

/// The options of `coverage`.
struct CoverageOptions : AnalysisOptions {
  /// The similarity, from 0 to 1, from which two kernels count as close.
  double least_similarity = 0.5;
};

/// One kernel of the application, and how well the proxy covers it.
struct CoveredKernel {
  std::string name;       ///< The kernel's name.
  double time_share = 0;  ///< Its share of the application's time, from 0 to 1.
  bool covered = false;   ///< Whether a kernel of the proxy is close to it.
  /// The proxy's nearest kernel. Absent if this kernel lacks the features.
  std::optional<std::string> nearest;
  std::optional<double> similarity;  ///< The similarity to `nearest`, and absent whenever that is.
  /// False if the profile has no time for the kernel. Its share is then zero, or, if no kernel has
  /// a time, the same as that of every other kernel.
  bool has_time = true;
};

/// The result of `coverage`. If the application's runs have `outside_scopes`, its time is that of
/// the whole run without the waiting outside kernels. Otherwise it is its kernels' time, as it also
/// is for a `subset` and for kernels on a GPU.
struct Coverage : Basis {
  double least_similarity = 0;    ///< The threshold that the options gave.
  double covered_time_share = 0;  ///< The share of the application's time in covered kernels.
  double unknown_time_share = 0;  ///< The share of its time in kernels that lack the features.
  /// All of the application's kernels, the longest-running first.
  std::vector<CoveredKernel> kernels;
  /// The proxy's kernels that are close to no kernel of the application.
  std::vector<std::string> unused;
  /// The fewest kernels of the proxy that cover as much as the whole proxy does, the highest weight
  /// first. The warning `not_fewest` says if the search for them was cut short.
  std::vector<Representative> representatives;
  /// The share of the application's time that is in no kernel, and so is not covered. Absent if the
  /// shares are of the kernels' time.
  std::optional<double> outside_time_share;
  /// What reports call that time: "outside scopes", or "too small to describe".
  std::string outside_name;
  /// The share of the whole run that is waiting outside kernels, and that the other shares omit.
  double waiting_time_share = 0;
};

/// Finds which kernels of `application` have a close kernel in the proxy or suite `by`, and what
/// share of the application's time they take. Throws `Error` if the two profiles have no feature
/// set in common, or over 50 million pairs of kernels.
[[nodiscard]] AKIN_API Coverage coverage(const Profile& application, const Profile& by,
                                         const CoverageOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/coverage/coverage.ipp>
#endif
