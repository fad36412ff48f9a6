// A profile, a join and the statuses of the back ends as JSON.
#pragma once

#include <cstddef>
#include <nlohmann/json.hpp>
#include <string>
#include <utility>
#include <vector>

#include <akin/model/join.hpp>
#include <akin/model/limit.hpp>
#include <akin/model/ranks.hpp>
#include <akin/model/subset.hpp>
#include <akin/report/json.hpp>

#include <akin/detail/compare/report/json_parts.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/profile/repetitions.hpp>
#include <akin/detail/show/hotspot_json.hpp>
#include <akin/detail/show/shown_features.hpp>
#include <akin/detail/show/waiting.hpp>
#include <akin/detail/show/working_times.hpp>

namespace akin::detail {

/// `runs` are the repeats that `kernel` pools. The reported counts are their means, as the calls
/// and times are, so that a count divided by a time is a rate.
inline nlohmann::json kernel_report(const Kernel& kernel, const Repetitions& runs,
                                    const ShownFeatures& shown, const WorkingTimes& working) {
  const Counts counts = kernel.counts();
  auto absent = nlohmann::json::object();
  auto errors = nlohmann::json::object();
  for (const FeatureSet* set : sets_known_to(kernel.origin.get())) {
    if (!has_set(counts, *set)) {
      absent[set->name] = why_absent(kernel, counts, *set);
    } else if (!is_table(*set) && !jackknife_counts(kernel, *set).empty()) {
      errors[set->name] = standard_error(kernel, *set);
    }
  }
  nlohmann::json call_seconds;
  if (const CallTimes& times = kernel.call_times; !times.empty()) {
    call_seconds = {{"shortest", times.shortest},
                    {"median", times.quantile(0.5)},
                    {"p95", times.quantile(0.95)},
                    {"longest", times.longest}};
  }
  nlohmann::json waiting;
  if (const auto shares = notable_waiting(kernel))
    waiting = {{"mpi", shares->mpi}, {"openmp", shares->openmp}, {"spinning", shares->spinning}};
  const Limit found = limit(kernel);
  return {{"name", kernel.name},
          {"limit", {{"name", found.name}, {"evidence", found.evidence}}},
          {"calls", kernel.calls > 0 ? nlohmann::json(kernel.calls) : nlohmann::json()},
          {"seconds", or_null(self_seconds(kernel))},
          {"inclusive_seconds", or_null(inclusive_seconds(kernel))},
          {"time_share", or_null(working.share_of(kernel))},
          {"hotspots", hotspots_report(kernel.hotspots)},
          {"parts", parts_report(kernel.parts, kernel.seconds,
                                 [&](const Kernel& part) { return shown.of(part); })},
          {"call_seconds", std::move(call_seconds)},
          {"waiting", std::move(waiting)},
          {"parents", kernel.parents},
          {"runs", runs.size()},
          {"counts", mean_counts(runs)},
          {"features", shown.of(kernel)},
          {"standard_errors", std::move(errors)},
          {"absent", std::move(absent)}};
}

inline nlohmann::json ranks_report(const Ranks* ranks) {
  if (ranks == nullptr) return {};
  const auto balance = [](const KernelBalance& kernel) -> nlohmann::json {
    const auto if_timed = [&](auto value) {
      return kernel.most_seconds > 0 ? nlohmann::json(value) : nlohmann::json();
    };
    return {{"kernel", kernel.kernel},
            {"ranks", kernel.ranks},
            {"least_seconds", if_timed(kernel.least_seconds)},
            {"mean_seconds", if_timed(kernel.mean_seconds)},
            {"most_seconds", if_timed(kernel.most_seconds)},
            {"slowest_rank", if_timed(kernel.slowest_rank)},
            {"imbalance", if_timed(kernel.imbalance())}};
  };
  const auto unlike = [](const UnlikeRank& rank) -> nlohmann::json {
    return {{"rank", rank.rank},   {"kernel", rank.kernel}, {"measure", rank.measure},
            {"value", rank.value}, {"usual", rank.usual},   {"among", rank.among}};
  };
  return {{"size", ranks->size},
          {"kernels", array_of(ranks->kernels, balance)},
          {"unlike", array_of(ranks->unlike, unlike)}};
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string json_report(const Profile& whole, const FeatureNames& features,
                                 const std::vector<std::string>& kernel_names) {
  const Profile named = kernel_names.empty() ? Profile{} : subset(whole, kernel_names);
  const Profile& profile = kernel_names.empty() ? whole : named;
  const detail::WorkingTimes times{whole};
  auto kernels = nlohmann::json::array();
  const detail::ShownFeatures shown{profile, features};
  const auto repetitions = detail::repetitions_in(profile.runs());
  for (const Kernel& kernel : profile.kernels())
    kernels.push_back(detail::kernel_report(kernel, repetitions.at(kernel.name), shown, times));
  auto runs = nlohmann::json::array();
  for (std::size_t i = 0; i < whole.runs().size(); ++i) {
    const Run& run = whole.runs()[i];
    runs.push_back({{"labels", run.labels},
                    {"machine", run.origin.machine},
                    {"compiler", run.origin.compiler},
                    {"metadata", run.origin.metadata},
                    {"outside_scopes", detail::outside_report(run.outside_scopes)},
                    {"ranks", detail::ranks_report(profile.runs()[i].ranks.get())}});
  }
  return detail::json_text({{"kernels", std::move(kernels)},
                            {"runs", std::move(runs)},
                            {"counts_whole_run", times.whole().is_known()},
                            {"warnings", detail::warnings_report(profile.warnings())}});
}

AKIN_API std::string json_report(const Joining& joining) {
  auto pairs = nlohmann::json::array();
  for (const auto& [cpu, gpu] : joining.pairs) pairs.push_back({{"cpu", cpu}, {"gpu", gpu}});
  return detail::json_text({{"pairs", std::move(pairs)},
                            {"only_cpu", joining.only_cpu},
                            {"only_gpu", joining.only_gpu},
                            {"warnings", detail::warnings_report(joining.profile.warnings())}});
}

AKIN_API std::string json_report(const std::vector<BackendStatus>& backends) {
  auto list = nlohmann::json::array();
  for (const auto& [name, available, reason] : backends) {
    list.push_back({{"name", name}, {"available", available}, {"reason", reason}});
  }
  return detail::json_text({{"backends", std::move(list)}});
}

}  // namespace akin
