// Did a kernel change character, or get slower?
#pragma once

#include <cstddef>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include <akin/analysis/explain.hpp>
#include <akin/analysis/options.hpp>
#include <akin/detail/api.hpp>
#include <akin/model/profile.hpp>

namespace akin {

/// A kernel's character is `same`, `changed` or `unsure`, and its time `same`, `slower`, `faster`
/// or `unsure`.
enum class Verdict { same, changed, slower, faster, unsure, added, removed };

struct DiffOptions : AnalysisOptions {
  double least_distance = 0.1;     ///< The smallest change of character worth reporting.
  double least_time_change = 0.1;  ///< Likewise of time: 0.1 is a factor of 1.1, either way.
  double spreads = 5;              ///< How many of a kernel's own spreads a change must pass too.
  std::set<Verdict> fail_on{Verdict::changed};
  std::vector<std::string> kernels;  ///< Those to judge; all, if empty.
};

struct KernelDiff {
  std::string name;
  Verdict character = Verdict::unsure;
  Verdict time = Verdict::unsure;
  bool fails = false;              ///< It has a verdict of `fail_on`.
  double time_share = 0;           ///< Of the current run.
  std::optional<double> distance;  ///< Between the medians. Absent if a side lacks the features.
  std::optional<double> distance_limit;  ///< Past which it has changed.
  /// What makes most of the distance, from the baseline's value `a` to the current `b`.
  std::vector<Contribution> moved;
  std::optional<double> time_ratio;   ///< Current over baseline; absent if they aren't compared.
  std::optional<double> calls_ratio;  ///< Current over baseline, if both know their calls.
  bool leaves_out_mpi = false;        ///< Its time is that of the samples outside MPI.
  std::string doubt;                  ///< Why its character is `unsure`.
};

/// A kernel that only one side has.
struct LoneKernel {
  std::string name;
  double time_share = 0;  ///< Of that side's run.
};

struct Diff : Basis {
  std::vector<KernelDiff> kernels;  ///< Those of both sides, the longest first.
  std::vector<LoneKernel> added;
  std::vector<LoneKernel> removed;
  std::set<Verdict> fail_on;
  std::size_t failures = 0;  ///< The kernels with a verdict of `fail_on`.
  bool compares_times = false;
  std::size_t baseline_runs = 0;
  std::size_t current_runs = 0;

  /// Throws unless both sides have the kernel.
  AKIN_API const KernelDiff& operator[](std::string_view name) const&;
  KernelDiff operator[](std::string_view name) const&& { return (*this)[name]; }
};

/// Judges each kernel's character and, apart from that, its time. Throws if the check could never
/// fail: no kernel is on both sides with the features or times that `fail_on` needs.
[[nodiscard]] AKIN_API Diff diff(const Profile& baseline, const Profile& current,
                                 const DiffOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/diff.ipp>
#endif
