// Each stage's time on each device, from runs or from a table.
#pragma once

#include <algorithm>
#include <cstddef>
#include <iterator>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/analysis/place.hpp>
#include <akin/model/features.hpp>
#include <akin/model/subset.hpp>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/small_kernels.hpp>
#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/profile/time_share.hpp>
#include <akin/detail/profile/whole_run.hpp>
#include <akin/detail/support/time_units.hpp>

namespace akin::detail {

/// The keys of the labels that name the devices: those in which the runs differ, or `platform`
/// alone if it tells the runs apart.
inline std::set<std::string> naming_labels(const Profile& profile) {
  std::set<std::string> keys;
  for (const Run& run : profile.runs()) {
    const Labels& first = profile.runs().front().labels;
    Labels differing;
    std::set_symmetric_difference(run.labels.begin(), run.labels.end(), first.begin(), first.end(),
                                  std::inserter(differing, differing.end()));
    for (const auto& label : differing) keys.insert(label.first);
  }
  for (const char* key : {"size", "problem"}) {
    if (keys.count(key) != 0)
      fail("the runs differ in the label '{}'; pick some with `Profile::where`", key);
  }
  std::set<Labels> kinds;
  std::set<std::string> platforms;
  for (const Run& run : profile.runs()) {
    kinds.insert(run.labels);
    if (run.labels.count("platform") != 0) platforms.insert(run.labels.at("platform"));
  }
  if (kinds.size() > 1 && platforms.size() == kinds.size()) keys = {"platform"};
  return keys;
}

inline std::vector<std::pair<std::string, Profile>> runs_by_device(const Profile& profile) {
  const std::set<std::string> keys = naming_labels(profile);
  std::vector<std::string> names;
  std::map<std::string, std::vector<Run>> runs;
  for (const Run& run : profile.runs()) {
    std::string name;
    for (const auto& [key, value] : run.labels) {
      if (keys.count(key) != 0) append_item(name, value, " ");
    }
    runs[names.emplace_back(name.empty() ? machine_of(run) : name)].push_back(run);
  }
  std::vector<std::pair<std::string, Profile>> devices;
  for (const std::string& name : distinct(names))
    devices.emplace_back(name, Profile{runs.at(name)});
  return devices;
}

/// Splits a heading such as `gpu (ms)` into the device and the number of seconds in its unit.
inline std::pair<std::string, double> device_and_unit(std::string heading) {
  const bool has_brackets = ends_with(heading, ")") || ends_with(heading, "]");
  const std::size_t before = heading.find_last_of(has_brackets ? "([" : "_");
  if (before != std::string::npos) {
    const std::size_t end = heading.size() - (has_brackets ? 1 : 0);
    if (const auto nanoseconds = nanoseconds_in(heading.substr(before + 1, end - before - 1))) {
      heading.resize(before);
      if (ends_with(heading, "_")) heading.pop_back();
      return {std::move(heading), *nanoseconds / 1e9};
    }
  }
  return {std::move(heading), 1};
}

inline std::vector<Stage> stages_in_columns(const Profile& table) {
  std::vector<Stage> stages;
  for (const Kernel& kernel : table.kernels()) {
    Stage& stage = stages.emplace_back(Stage{kernel.name, {}});
    for (const auto& [column, time] : features(kernel)) {
      const std::string_view heading = column_heading(column);
      if (heading.empty()) continue;
      const auto [device, unit] = device_and_unit(std::string{heading});
      stage.seconds[device] = time * unit;
    }
  }
  return stages;
}

/// Removes the functions that some device lacks only because they were too small to describe there.
/// They would rule that device out as one that runs all stages.
template <class Devices>
void drop_small_stages(std::vector<Stage>& stages, const Devices& devices) {
  std::set<std::string_view> small;
  for (const auto& having : devices) {
    if (!is_unmodified(having.second.runs())) continue;
    const auto shares = shares_of_run(having.second);
    for (const auto& lacking : devices) {
      const double least_share = largest_share_of_chance(having.second, lacking.second);
      for (const auto& [name, share] : shares) {
        if (share < least_share && !lacking.second.contains(name)) small.insert(name);
      }
    }
  }
  const auto is_small = [&](const Stage& stage) { return small.count(stage.name) != 0; };
  stages.erase(std::remove_if(stages.begin(), stages.end(), is_small), stages.end());
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::vector<Stage> stages_of(const Profile& profile) {
  using namespace detail;
  const auto devices = runs_by_device(profile);
  if (devices.size() < 2) {
    std::vector<Stage> stages = stages_in_columns(profile);
    const auto has_choice = [](const Stage& stage) { return stage.seconds.size() > 1; };
    if (std::any_of(stages.begin(), stages.end(), has_choice)) return stages;
    throw Error{
        "there is only one device; give runs that differ in a label such as platform, or a table "
        "with a column for each"};
  }
  std::vector<Stage> stages;
  std::map<std::string, std::pair<std::size_t, double>> indices_and_calls;
  for (const auto& [device, runs] : devices) {
    const auto seconds = working_seconds(runs);
    for (const Kernel& kernel : runs.kernels()) {
      auto& [index, calls] =
          indices_and_calls.try_emplace(kernel.name, stages.size(), 0).first->second;
      if (index == stages.size()) stages.push_back({kernel.name, {}});
      if (!has_working_time(kernel)) continue;
      if (calls <= 0) calls = kernel.calls;
      const double scale = calls > 0 && kernel.calls > 0 ? ratio_or_zero(calls, kernel.calls) : 1;
      stages[index].seconds[device] = scale * seconds.at(kernel.name);
    }
  }
  return stages;
}

AKIN_API Placement place_kernels(const Profile& profile, const std::vector<std::string>& kernels,
                                 const PlaceOptions& options) {
  const Profile named = kernels.empty() ? Profile{} : subset(profile, kernels);
  const Profile& chosen = kernels.empty() ? profile : named;
  std::vector<Stage> stages = stages_of(chosen);
  const auto devices = detail::runs_by_device(chosen);
  if (kernels.empty()) detail::drop_small_stages(stages, devices);
  if (detail::distinct(kernels) != kernels)
    throw Error{"a stage may be named only once, as its time is that of all its calls"};
  const auto position = [&](const Stage& stage) {
    return std::find(kernels.begin(), kernels.end(), stage.name);
  };
  std::stable_sort(stages.begin(), stages.end(),
                   [&](const Stage& a, const Stage& b) { return position(a) < position(b); });
  Placement placement = place(stages, options);
  placement.warnings = profile.warnings_of_runs();
  for (const auto& [device, runs] : devices) {
    detail::add_warnings(placement.warnings,
                         detail::warnings_on_total_time(runs, "the run on " + device));
  }
  return placement;
}

}  // namespace akin
