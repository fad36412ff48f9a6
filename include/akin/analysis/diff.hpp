// Compares a profile with a baseline, to tell whether a kernel changed character or got slower. A
// kernel's character is the way it uses the machine, as its features describe it.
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

/// What `diff` concludes about a kernel. Its character is `same`, `changed` or `unsure`, and its
/// time is `same`, `slower`, `faster` or `unsure`.
enum class Verdict {
  same,     ///< The change is no larger than the smallest one worth reporting.
  changed,  ///< The features moved by more than noise explains.
  slower,   ///< The time grew by more than noise explains.
  faster,   ///< The time fell by more than noise explains.
  unsure,   ///< The change may be noise, or there was too little to compare.
  added,    ///< Only the current profile has the kernel.
  removed,  ///< Only the baseline has the kernel.
};

/// The options of `diff`.
struct DiffOptions : AnalysisOptions {
  /// The smallest change of character worth reporting, as a distance.
  double least_distance = 0.1;
  /// The smallest change of time worth reporting: 0.1 is a factor of 1.1, in either direction.
  double least_time_change = 0.1;
  /// A change is sure only if it also exceeds this many times the kernel's spread, which is the
  /// noise between its runs or batches.
  double spreads = 5;
  std::set<Verdict> fail_on{Verdict::changed};  ///< The verdicts that count as failures.
  std::vector<std::string> kernels;  ///< The kernels to judge. If it is empty, all are judged.
  /// Whether a check that fails only on `changed` fails on `slower` instead, if other tools
  /// recorded both profiles and gave times but no features. Without this, such a check throws.
  bool falls_back_on_times = true;
};

/// A loop nest of a kernel whose character has changed, by its `sampled` features.
struct ChangedPart {
  std::string name;                 ///< The part's name, which it has on both sides.
  double distance = 0;              ///< The distance between its median features on the two sides.
  double distance_limit = 0;        ///< The distance that it had to exceed.
  std::vector<Contribution> moved;  ///< Up to three features that make most of the distance.
};

/// The verdicts on a kernel that both profiles have.
struct KernelDiff {
  std::string name;                     ///< The kernel's name.
  Verdict character = Verdict::unsure;  ///< The verdict on its features.
  Verdict time = Verdict::unsure;       ///< The verdict on its time.
  bool fails = false;  ///< Whether a verdict is in `fail_on`. An `unsure` time never fails.
  /// Its share of the current profile's time, from 0 to 1; see `Diff::counts_whole_run`. Zero if
  /// `current_seconds` is absent.
  double time_share = 0;
  /// The distance between the two sides' median features. Absent if a side lacks the features.
  std::optional<double> distance;
  std::optional<double> distance_limit;  ///< The distance above which the character has changed.
  /// Up to three features that make most of the distance, each with the baseline's value as `a` and
  /// the current one as `b`. Empty if the distance is no more than `least_distance`.
  std::vector<Contribution> moved;
  /// The current time over the baseline's, per call if both know their calls. Absent if the times
  /// aren't compared.
  std::optional<double> time_ratio;
  /// The current number of calls over the baseline's. Absent unless both know their calls.
  std::optional<double> calls_ratio;
  /// Whether its time is judged by the samples outside MPI instead of by the clock.
  bool leaves_out_mpi = false;
  std::string doubt;  ///< Why its character is `unsure`, if it is.
  /// Its time over all calls, as the median of the baseline's runs. That is the GPU's time if it
  /// launches work there. Absent if no run has a time for it.
  std::optional<double> baseline_seconds;
  std::optional<double> current_seconds;  ///< The same for the current profile.
  /// Its number of calls, as the median of the baseline's runs. Absent unless all runs know it.
  std::optional<double> baseline_calls;
  /// The largest of its parts that changed, if any did. Its character is then `changed`, even if
  /// its own `distance` is within the limit.
  std::optional<ChangedPart> changed_part;
};

/// A kernel that only one of the two profiles has.
struct LoneKernel {
  std::string name;       ///< The kernel's name.
  double time_share = 0;  ///< Its share of the time of the profile that has it.
  /// Its time over all calls, as the median of that profile's runs. If no run has a time for it,
  /// this is absent and `time_share` is zero.
  std::optional<double> seconds = {};
};

/// The result of `diff`.
struct Diff : Basis {
  /// The kernels that both profiles have, the longest-running first.
  std::vector<KernelDiff> kernels;
  std::vector<LoneKernel> added;    ///< The kernels that only the current profile has.
  std::vector<LoneKernel> removed;  ///< The kernels that only the baseline has.
  /// The verdicts that count as failures: those of the options, or `slower` if the check fell back
  /// on times.
  std::set<Verdict> fail_on;
  std::size_t failures = 0;  ///< The number of kernels that fail, including added and removed ones.
  /// False if the profiles come from different machines or back ends, or have different kinds of
  /// kernel, so that their times say nothing about the code.
  bool compares_times = false;
  /// Whether the current profile's shares are of its whole run, and not of its kernels' time.
  bool counts_whole_run = false;
  std::size_t baseline_runs = 0;  ///< The number of runs in the baseline.
  std::size_t current_runs = 0;   ///< The number of runs in the current profile.

  /// Returns the verdicts on the kernel with this name. Throws `Error` unless both profiles have
  /// the kernel.
  AKIN_API const KernelDiff& operator[](std::string_view name) const&;
  /// The same for a temporary result. It returns a copy, as a reference would dangle.
  KernelDiff operator[](std::string_view name) const&& { return (*this)[name]; }
};

/// Judges each kernel's character and, separately, its time. Throws `Error` if the check could
/// never fail, because no kernel is on both sides with the features or times that `fail_on` needs.
[[nodiscard]] AKIN_API Diff diff(const Profile& baseline, const Profile& current,
                                 const DiffOptions& options = {});

}  // namespace akin

#ifndef AKIN_COMPILED
#include <akin/detail/diff/diff.ipp>
#endif
