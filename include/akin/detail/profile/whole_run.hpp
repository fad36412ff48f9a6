// Divides a profile's time into that of its kernels, the time outside them, and waiting.
#pragma once

#include <algorithm>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include <akin/detail/profile/kernel_kind.hpp>
#include <akin/detail/profile/outside_scopes.hpp>
#include <akin/detail/profile/time_share.hpp>
#include <akin/detail/support/format.hpp>

namespace akin::detail {

/// Names what the kernels' shares are shares of.
inline const char* whole_of_shares(bool is_whole_run) {
  return is_whole_run ? "the run" : "the kernels' time";
}

inline constexpr const char* waiting_outside_name = "waiting in OpenMP or MPI";

/// Less waiting than this share of the run is not worth a line in a report.
inline constexpr double least_shown_waiting = 0.005;

/// From this share of the run on, reports say more about the time outside kernels.
inline constexpr double notable_outside_share = 0.05;

inline bool has_own_gpu_time(const Run& run) {
  return std::any_of(run.kernels.begin(), run.kernels.end(), [](const Kernel& kernel) {
    return std::any_of(kernel.batches.begin(), kernel.batches.end(),
                       [](const Batch& batch) { return own_gpu_seconds(batch.counts) > 0; });
  });
}

/// The three shares add up to 1. If the whole run is unknown, the kernels have all of it.
struct WholeRun {
  explicit WholeRun(const Profile& profile) : outside{mean_outside_scopes(profile.runs())} {
    const std::vector<Run>& runs = profile.runs();
    // A GPU works while its host waits for it outside the scopes, so the two times have no sum.
    if (!outside || outside->run_seconds <= 0 ||
        std::any_of(runs.begin(), runs.end(), has_own_gpu_time)) {
      outside.reset();
      return;
    }
    const double all = std::max(outside->run_seconds, outside->seconds + outside->waiting_seconds);
    outside_share = ratio_or_zero(outside->seconds, all);
    waiting_share = ratio_or_zero(outside->waiting_seconds, all);
    kernels_share = std::max(1 - outside_share - waiting_share, 0.0);
    is_subset = std::any_of(runs.begin(), runs.end(), [](const Run& run) {
      return run.origin.metadata.count(subset_key) != 0;
    });
    if (is_unmodified(profile.runs())) outside_name = "too small to describe";
    if (is_subset) outside_name = "outside these kernels";
  }

  [[nodiscard]] bool is_known() const { return outside.has_value(); }

  std::optional<OutsideScopes> outside;  // the mean of the runs
  double kernels_share = 1;
  double outside_share = 0;
  double waiting_share = 0;
  bool is_subset = false;                       // whether `outside` includes unwanted kernels
  const char* outside_name = "outside scopes";  // fits "5% of the run is ..."
};

/// Returns each kernel's share of the whole run or, if that is unknown, of the kernels' time.
inline std::map<std::string_view, double> shares_of_run(const Profile& profile) {
  const double kernels_share = WholeRun{profile}.kernels_share;
  auto shares = shares_of(working_seconds(profile));
  for (auto& kernel : shares) kernel.second *= kernels_share;
  return shares;
}

/// Returns the reasons why the sum of the kernels' times is not the time that the program takes.
/// `run` is what a message calls the profile's run.
inline std::vector<Warning> warnings_on_total_time(const Profile& profile,
                                                   std::string_view run = "the run") {
  std::vector<Warning> warnings;
  if (const WholeRun whole{profile};
      whole.outside_share >= notable_outside_share && !whole.is_subset) {
    warnings.push_back(
        {"outside_kernels", fmt::format("the totals leave out the {:.0f}% of {} that is {}",
                                        100 * whole.outside_share, run, whole.outside_name)});
  }
  if (is_unmodified(profile.runs())) {
    warnings.push_back({"cpu_times",
                        "the times of functions and loops are CPU time, summed over threads, so "
                        "more threads don't shorten them"});
  }
  return warnings;
}

}  // namespace akin::detail
