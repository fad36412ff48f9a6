// A profile as text: where it came from, its times, and a table per feature set.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/report/text.hpp>

#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/detail/show/event_text.hpp>
#include <akin/detail/show/gpu_text.hpp>
#include <akin/detail/show/limit_text.hpp>
#include <akin/detail/show/shown_features.hpp>
#include <akin/detail/show/waiting.hpp>

namespace akin::detail {

struct ShownKernel {
  const Kernel* kernel;
  FeatureValues features;
};
using ShownKernels = std::vector<ShownKernel>;

inline std::string profile_heading(const Profile& profile) {
  std::string text =
      counted(profile.kernels().size(), "kernel") + " in " + counted(profile.runs().size(), "run");
  if (profile.runs().empty()) return text + '\n';
  const Run& run = profile.runs().front();
  if (!run.origin.machine.empty()) text += " on " + printable(machine_of(run));
  if (!run.origin.compiler.empty()) text += ", built with " + printable(run.origin.compiler);
  if (!run.labels.empty()) text += "\nlabels: " + printable(describe(run.labels));
  return text + '\n';
}

inline std::string quantile_text(const Kernel& kernel, double share) {
  return kernel.call_times.empty() ? "-" : duration_text(kernel.call_times.quantile(share));
}

/// The table of times, limits and rates. A column is left out if no kernel has a value for it.
inline std::string time_table(const ShownKernels& shown, const EventMeans& events,
                              bool has_limits) {
  double total = 0;
  for (const ShownKernel& entry : shown) total += entry.kernel->seconds;
  const std::vector<std::string> headings{"kernel",    "self",    "share", "limit",
                                          "IPC",       "GFLOP/s", "GB/s",  "calls",
                                          "inclusive", "median",  "p95",   "counted"};
  std::vector<std::vector<std::string>> rows;
  for (const ShownKernel& entry : shown) {
    const Kernel& kernel = *entry.kernel;
    rows.push_back(
        {kernel.name, duration_text(kernel.seconds),
         percent_text(ratio_or_zero(kernel.seconds, total)), has_limits ? limit(kernel).name : "-",
         rate_text(instructions_per_cycle(kernel)), rate_text(flops_per_second(kernel), 1e9),
         rate_text(bytes_per_second(kernel), 1e9),
         kernel.calls > 0 ? fmt::format("{:.0f}", kernel.calls) : "-",
         duration_text(kernel.inclusive_seconds), quantile_text(kernel, 0.5),
         quantile_text(kernel, 0.95), events.counted_text(kernel)});
  }
  Table table;
  std::vector<std::vector<std::string>> kept(rows.size());
  for (std::size_t column = 0; column < headings.size(); ++column) {
    const auto lacks_it = [&](const auto& row) { return row[column] == "-"; };
    if (column > 0 && std::all_of(rows.begin(), rows.end(), lacks_it)) continue;
    table.add_column(headings[column],
                     column == 0 || headings[column] == "limit" ? Align::left : Align::right);
    for (std::size_t i = 0; i < rows.size(); ++i) kept[i].push_back(std::move(rows[i][column]));
  }
  for (const auto& row : kept) table.add_row(row);
  return table.text();
}

inline bool is_of_sampler(std::string_view name) {
  const BuiltinSet* set = find_builtin_set(name);
  return set != nullptr && set->is_from_samples;
}

/// Explains the marks on estimates, and how to see the sampler's sets, which have no table by
/// default.
inline std::string sampler_note(const ShownKernels& shown) {
  std::string hidden;
  for (const BuiltinSet& set : builtin_sets()) {
    const auto has_it = [&](const ShownKernel& entry) {
      return std::any_of(set.features.begin(), set.features.end(), [&](const Feature& feature) {
        return entry.features.count(feature.name) != 0;
      });
    };
    if (set.is_from_samples && std::any_of(shown.begin(), shown.end(), has_it))
      append_item(hidden, set.name, ",");
  }
  if (hidden.empty()) return {};
  const auto has_estimates = [](const ShownKernel& entry) {
    return has_estimated_rates(*entry.kernel);
  };
  const std::string marks = std::any_of(shown.begin(), shown.end(), has_estimates)
                                ? "~ marks an estimate from samples, and ? one whose count of "
                                  "instructions may be off by over 10%.\n"
                                : "";
  return marks + "For the raw features, name them: `akin::FeatureNames` " + hidden + '\n';
}

/// For each set, the features that any kernel has. Those that the set defines come in its order,
/// and the others follow by name.
inline std::map<std::string_view, std::vector<std::string>> feature_columns(
    const ShownKernels& shown, const FeatureSets& sets) {
  std::set<std::string_view> names;
  for (const ShownKernel& entry : shown) {
    for (const auto& value : entry.features) names.insert(value.first);
  }
  std::map<std::string_view, std::vector<std::string>> columns;
  for (const FeatureSet* set : sets) {
    for (const Feature& feature : set->features) {
      if (names.erase(feature.name) != 0) columns[set->name].push_back(feature.name);
    }
  }
  for (const std::string_view name : names) columns[set_name(name)].emplace_back(name);
  return columns;
}

/// The set's name heads the column of kernels, which keeps the other headings short.
inline std::string feature_table(const ShownKernels& shown, const FeatureSets& sets,
                                 std::string_view set, const std::vector<std::string>& names) {
  // The values of a table's columns or of a user's set may have any magnitude.
  const FeatureSet* known = find_set(sets, set);
  const bool is_of_any_size = known != nullptr && (is_table(*known) || !is_builtin(*known));
  Table table;
  table.add_column(set, Align::left);
  for (const std::string& name : names) {
    table.add_column(name.substr(name.find('.') + 1), Align::right);
  }
  for (const ShownKernel& entry : shown) {
    std::vector<std::string> row{entry.kernel->name};
    bool has_any = false;
    for (const std::string& name : names) {
      const auto value = entry.features.find(name);
      has_any = has_any || value != entry.features.end();
      row.push_back(value == entry.features.end()
                        ? "-"
                        : (is_of_any_size ? fmt::format("{:.6g}", value->second)
                                          : value_text(value->second)));
    }
    if (has_any) table.add_row(row);
  }
  return table.folded_text();
}

/// Lists the kernels that have none of the wanted sets, under the reasons why.
inline std::string featureless_kernels(const ShownKernels& shown, const FeatureSets& sets,
                                       const FeatureNames& names) {
  const auto is_wanted = [&](const FeatureSet& set) {
    const auto is_in_set = [&](const std::string& name) {
      return set_name(name) == set.name ||
             (is_table(set) && find_set(sets, set_name(name)) == nullptr);
    };
    if (names.empty()) return !set.only_if_named;
    return std::any_of(names.begin(), names.end(), is_in_set);
  };
  std::map<std::string, std::vector<std::string>> lists;
  for (const ShownKernel& entry : shown) {
    const Counts counts = entry.kernel->counts();
    const auto is_there = [&](const FeatureSet* set) {
      return is_wanted(*set) && has_set(counts, *set);
    };
    if (std::any_of(sets.begin(), sets.end(), is_there)) continue;
    const auto is_shown = [&](const std::string& name) { return entry.features.count(name) != 0; };
    if (std::any_of(names.begin(), names.end(), is_shown)) continue;
    std::string reasons = names.empty() ? why_no_features(*entry.kernel) : "";
    for (const FeatureSet* set : sets) {
      if (names.empty() || !is_wanted(*set)) continue;
      append_item(reasons, why_absent(*entry.kernel, *set), "; ");
    }
    lists[(entry.features.empty() ? "no features: " : "no set to compare by: ") + reasons]
        .push_back(entry.kernel->name);
  }
  return lists_by_reason(lists);
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string to_string(const Profile& profile, const FeatureNames& features) {
  using namespace detail;
  ShownKernels shown;
  for (FeatureValues& values : shown_features(profile, features)) {
    shown.push_back({&profile.kernels()[shown.size()], std::move(values)});
  }
  std::stable_sort(shown.begin(), shown.end(), [](const ShownKernel& a, const ShownKernel& b) {
    return a.kernel->seconds > b.kernel->seconds;
  });
  std::string report = profile_heading(profile);
  const EventMeans events{profile};
  std::vector<const Kernel*> kernels;
  for (const ShownKernel& entry : shown) kernels.push_back(entry.kernel);
  const bool has_limits = std::any_of(kernels.begin(), kernels.end(), can_have_limit);
  if (!shown.empty()) add_paragraph(report, time_table(shown, events, has_limits));
  if (features.empty()) add_paragraph(report, evidence_lines(kernels));
  add_paragraph(report, waiting_table(kernels));
  if (!shown.empty() && profile.runs().back().ranks != nullptr) {
    add_paragraph(report, (profile.runs().size() > 1 ? "in the last run:\n" : "") +
                              to_string(*profile.runs().back().ranks));
  }
  add_paragraph(report, launch_table(profile, kernels));
  // Any pooled kernel's origin has the sets of all the runs.
  const FeatureSets sets = sets_known_to(kernels.empty() ? nullptr : kernels.front()->origin.get());
  for (const auto& [set, names] : feature_columns(shown, sets)) {
    if (!features.empty() || !is_of_sampler(set))
      add_paragraph(report, feature_table(shown, sets, set, names));
  }
  if (features.empty()) add_paragraph(report, events.table(kernels));
  if (features.empty()) add_paragraph(report, sampler_note(shown));
  add_paragraph(report, featureless_kernels(shown, sets, features));
  add_paragraph(report, warning_lines(profile.warnings()));
  return report;
}

}  // namespace akin
