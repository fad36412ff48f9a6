// How much of an application a proxy or a suite stands for.
#pragma once

#include <optional>
#include <string>
#include <vector>

#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

struct Representative {
  std::string name;
  double weight = 0;  ///< The share of the application's time that it stands for.
  std::vector<std::string> stands_for;
};

struct CoverageOptions : AnalysisOptions {
  double least_similarity = 0.5;  ///< From which a kernel is close.
};

struct CoveredKernel {
  std::string name;
  double time_share = 0;
  bool covered = false;
  std::optional<std::string> nearest;  ///< Absent for a kernel that lacks the features.
  std::optional<double> similarity;    ///< Likewise.
};

struct Coverage : Basis {
  double least_similarity = 0;
  double covered_time_share = 0;
  double unknown_time_share = 0;       ///< Of the kernels that lack the features.
  std::vector<CoveredKernel> kernels;  ///< All of the application's, the longest first.
  std::vector<std::string> unused;     ///< The suite's kernels that are close to none of them.
  std::vector<Representative> representatives;  ///< The fewest that cover as much as all do.
};

/// Which of the application's kernels have a close kernel in `by`, and what share of its time.
[[nodiscard]] AKIN_API Coverage coverage(const Profile& application, const Profile& by,
                                         const CoverageOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/coverage/coverage.ipp>
#endif
