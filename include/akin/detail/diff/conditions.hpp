// Checks whether the two sides of a diff were measured under the same conditions.
#pragma once

#include <algorithm>
#include <cstddef>
#include <set>
#include <string>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/detail/profile/kernel_kind.hpp>
#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/profile/parameters.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/profile/run_warnings.hpp>
#include <akin/model/profile.hpp>

namespace akin::detail {

/// Names the back ends that measured a run. Two are left out, as they can't change its times: the
/// timer is always there, and the roofline's calibration ends before the first scope.
inline std::string backends_of(const Run& run) {
  std::string names;
  for (const BackendStatus& backend : run.origin.backends) {
    if (!backend.available || backend.name == "timer" || backend.name == "roofline") continue;
    append_item(names, backend.name, "+");
  }
  if (run.origin.backends.empty()) return "another tool";
  return names.empty() ? "the timer alone" : names;
}

/// Describes how many MPI ranks a run holds.
inline std::string ranks_of(const Run& run) {
  const auto label = run.labels.find(ranks_key);  // A Caliper file has it as a label.
  const std::string ranks =
      label != run.labels.end() ? label->second : metadata_value(run, ranks_key);
  if (!ranks.empty()) return ranks == "1" ? "one process" : ranks + " ranks";
  const std::string size = metadata_value(run, job_size_key);
  return size.empty() || size == "1" ? "one process"
                                     : "single ranks, which `akin merge` would add up";
}

inline std::string threads_of(const Run& run) {
  const std::string threads = metadata_value(run, omp_threads_key);
  return threads.empty() ? "no OMP_NUM_THREADS" : "OMP_NUM_THREADS=" + threads;
}

/// Joins the distinct descriptions of a profile's runs.
inline std::string in_any_run(const Profile& profile, std::string (*describe_run)(const Run&)) {
  std::set<std::string> all;
  for (const Run& run : profile.runs()) all.insert(describe_run(run));
  return joined(all, " and ");
}

inline std::size_t partial_runs_in(const Profile& profile) {
  std::size_t count = 0;
  for (const Run& run : profile.runs()) count += has_warning(run, partial_run_code) ? 1 : 0;
  return count;
}

inline bool has_imported_run(const Profile& profile) {
  return std::any_of(profile.runs().begin(), profile.runs().end(),
                     [](const Run& run) { return is_imported(run.origin); });
}

inline constexpr const char* different_kernels_code = "different_kernels";

/// The differences between the conditions of the two sides, with a warning for each.
struct Conditions {
  Conditions(const Profile& baseline, const Profile& current) {
    const auto differ = [&](const char* code, const char* message, auto describe_run) {
      const std::string before = in_any_run(baseline, describe_run);
      const std::string now = in_any_run(current, describe_run);
      if (before == now) return false;
      warnings.push_back({code, fmt::format(fmt::runtime(message), before, now)});
      return true;
    };
    machines_differ =
        differ("different_machines",
               "another machine: the baseline ran on {} and this on {}, so times are not compared",
               machine_of);
    backends_differ = differ(
        "different_backends",
        "another back end: the baseline is from {} and this from {}, so times are not compared",
        backends_of);
    // An imported file doesn't say what its kernels are.
    kinds_differ = !has_imported_run(baseline) && !has_imported_run(current) &&
                   differ(
                       different_kernels_code,
                       "the baseline's kernels are {} and this one's are {}, so few may pair up, "
                       "and times are "
                       "not "
                       "compared; record both in the same way",
                       +[](const Run& run) { return kind_of_kernels(run.origin); });
    differ("different_ranks", "the baseline is of {} and this of {}", ranks_of);
    differ("different_threads", "the baseline records {} and this {}", threads_of);
    differ(
        "different_labels", "the baseline has {} and this has {}",
        +[](const Run& run) { return describe(run.labels); });
    if (!baseline.runs().empty() && !current.runs().empty())
      warn_of_parameters(baseline.runs().front(), current.runs().front());
    warn_of_partial_runs(baseline, "a baseline run");
    warn_of_partial_runs(current, "a current run");
  }

  /// Facts about the build are not compared, since the two sides are meant to be different builds.
  void warn_of_parameters(const Run& baseline, const Run& current) {
    const std::vector<std::string> changes = changed_parameters(baseline.origin, current.origin);
    if (changes.empty()) return;
    warnings.push_back({"different_parameters",
                        "the baseline and this differ in parameters: " + listed(changes, 3)});
  }

  void warn_of_partial_runs(const Profile& side, const char* which) {
    if (partial_runs_in(side) == 0) return;
    warnings.push_back(
        {partial_run_code, fmt::format("{} ended before it could finish its profile, so only the "
                                       "times of its finished calls are compared",
                                       which)});
  }

  bool machines_differ;
  bool backends_differ;
  bool kinds_differ;
  std::vector<Warning> warnings;
};

}  // namespace akin::detail
