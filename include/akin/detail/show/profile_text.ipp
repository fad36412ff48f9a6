// A profile as text: where it came from, its times, and a table per feature set.
#pragma once

#include <algorithm>
#include <cmath>
#include <cstddef>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <akin/model/subset.hpp>
#include <akin/report/text.hpp>

#include <akin/detail/profile/run_metadata.hpp>
#include <akin/detail/render/table.hpp>
#include <akin/detail/render/words.hpp>
#include <akin/detail/show/event_text.hpp>
#include <akin/detail/show/gpu_text.hpp>
#include <akin/detail/show/hotspot_text.hpp>
#include <akin/detail/show/limit_text.hpp>
#include <akin/detail/show/shown_features.hpp>
#include <akin/detail/show/waiting.hpp>
#include <akin/detail/show/working_times.hpp>

namespace akin::detail {

using ShownKernels = std::vector<const Kernel*>;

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

/// The GPU's time for the kernel's launches and copies, if that is what its share is of.
inline std::string gpu_time_text(const Kernel& kernel, double working_time) {
  constexpr double rounding = 1e-9;
  const bool is_self = std::abs(working_time - kernel.seconds) <= rounding * kernel.seconds;
  return is_self ? "-" : duration_text(working_time);
}

/// Adds the rows of the time that belongs to no kernel.
inline void add_outside_rows(Table& table, const WholeRun& whole) {
  if (!whole.outside) return;
  const auto add = [&](const char* name, double seconds, double share) {
    table.add_row({fmt::format("({})", name), duration_text(seconds), "-", percent_text(share)},
                  "-");
  };
  if (whole.outside->seconds > 0)
    add(whole.outside_name, whole.outside->seconds, whole.outside_share);
  if (whole.waiting_share >= least_shown_waiting)
    add(waiting_outside_name, whole.outside->waiting_seconds, whole.waiting_share);
}

inline std::string share_note(const WorkingTimes& times, bool has_scopes) {
  if (const auto& outside = times.whole().outside) {
    if (has_scopes) return "Shares are of the whole run, inside and outside scopes.\n";
    return fmt::format("Shares are of the whole run, which took {} of CPU time.\n",
                       duration_text(outside->run_seconds));
  }
  return times.has_shares() ? "Shares are of the time in all kernels.\n" : "";
}

/// The table of times, limits and rates. A column after the self time is left out if no kernel has
/// a value for it.
inline std::string time_table(const ShownKernels& kernels, const WorkingTimes& times,
                              const EventMeans& events, bool has_outside_rows) {
  const bool has_limits = std::any_of(kernels.begin(), kernels.end(), can_have_limit);
  const bool has_scopes = std::any_of(kernels.begin(), kernels.end(),
                                      [](const Kernel* kernel) { return !is_unmodified(*kernel); });
  Table table = table_of({"kernel"}, {has_scopes ? "self" : "CPU time", "GPU", "share"});
  table.add_column("limit", Align::left);
  for (const char* heading :
       {"IPC", "GFLOP/s", "GB/s", "calls", "inclusive", "median", "p95", "counted"}) {
    table.add_column(heading, Align::right);
  }
  for (const Kernel* shown : kernels) {
    const Kernel& kernel = *shown;
    table.add_row(
        {kernel.name, duration_or_dash(self_seconds(kernel)),
         gpu_time_text(kernel, times.of(kernel)), percent_text(times.share_of(kernel)),
         has_limits ? limit(kernel).name : "-", rate_text(instructions_per_cycle(kernel)),
         rate_text(flops_per_second(kernel), 1e9), rate_text(bytes_per_second(kernel), 1e9),
         kernel.calls > 0 ? fmt::format("{:.0f}", kernel.calls) : "-",
         has_scopes ? duration_or_dash(inclusive_seconds(kernel)) : "-", quantile_text(kernel, 0.5),
         quantile_text(kernel, 0.95), events.counted_text(kernel)});
  }
  if (has_outside_rows) add_outside_rows(table, times.whole());
  table.drop_empty_columns(2);
  return table.text() + share_note(times, has_scopes);
}

/// The first few hot spots of the time outside kernels, if that time is large enough to matter.
inline std::string outside_hotspots(const WholeRun& whole) {
  if (!whole.outside || whole.outside_share < notable_outside_share) return {};
  return hotspot_table(
      fmt::format("of the {} that is {}", percent_text(whole.outside_share), whole.outside_name),
      first_hotspots(whole.outside->hotspots));
}

/// All hot spots and parts of each kernel.
inline std::string hotspots_and_parts(const ShownKernels& kernels) {
  std::string text;
  for (const Kernel* kernel : kernels) {
    const std::string whose = fmt::format("of '{}'", kernel->name);
    add_paragraph(text, hotspot_table(whose, kernel->hotspots));
    add_paragraph(text, part_table(whose, kernel->parts, kernel->seconds));
  }
  return text;
}

inline ShownKernels with_parts(const ShownKernels& kernels) {
  ShownKernels all;
  for (const Kernel* kernel : kernels) {
    all.push_back(kernel);
    for (const Kernel& part : kernel->parts) all.push_back(&part);
  }
  return all;
}

/// Says how to get lines, if the hot spots of the largest kernel have none.
inline std::string debug_note(const ShownKernels& kernels) {
  if (kernels.empty() || kernels.front()->hotspots.empty()) return {};
  const std::vector<Hotspot>& spots = kernels.front()->hotspots;
  const auto has_line = [](const Hotspot& spot) { return !spot.file.empty(); };
  if (std::any_of(spots.begin(), spots.end(), has_line)) return {};
  return "For lines of source, build with -g, or install the program's debug package.\n";
}

inline std::string hotspot_note(const ShownKernels& kernels) {
  const auto has_hotspots = [](const Kernel* kernel) { return !kernel->hotspots.empty(); };
  if (std::none_of(kernels.begin(), kernels.end(), has_hotspots)) return {};
  return "For a kernel's hot spots and loops, name it: `kernel_names`\n";
}

/// The names of features, by the name of their set.
using FeatureColumns = std::map<std::string, std::vector<std::string>>;

inline bool is_of_sampler(std::string_view name) {
  const BuiltinSet* set = find_builtin_set(name);
  return set != nullptr && set->is_from_samples;
}

/// Explains the marks on estimates, and how to see the sampler's sets, which have no table by
/// default.
inline std::string sampler_note(const ShownKernels& kernels, const FeatureColumns& columns) {
  std::string hidden;
  for (const BuiltinSet& set : builtin_sets()) {
    if (set.is_from_samples && columns.count(set.name) != 0) append_item(hidden, set.name, ",");
  }
  if (hidden.empty()) return {};
  const auto has_estimates = [](const Kernel* kernel) { return has_estimated_rates(*kernel); };
  const std::string marks = std::any_of(kernels.begin(), kernels.end(), has_estimates)
                                ? "~ marks an estimate from samples, and ? one whose count of "
                                  "instructions may be off by over 10%.\n"
                                : "";
  return marks + "For the raw features, name them: `akin::FeatureNames` " + hidden + '\n';
}

/// For each set, the features that any kernel has. Those that the set defines come in its order,
/// and the others follow by name.
inline FeatureColumns feature_columns(const ShownKernels& kernels, const ShownFeatures& shown,
                                      const FeatureSets& sets) {
  std::set<std::string> names;
  for (const Kernel* kernel : kernels) {
    for (const auto& value : shown.of(*kernel)) names.insert(value.first);
  }
  FeatureColumns columns;
  for (const FeatureSet* set : sets) {
    for (const Feature& feature : set->features) {
      if (names.erase(feature.name) != 0) columns[set->name].push_back(feature.name);
    }
  }
  for (const std::string& name : names) columns[std::string{set_name(name)}].push_back(name);
  return columns;
}

/// The set's name heads the column of kernels, which keeps the other headings short.
inline std::string feature_table(const ShownKernels& kernels, const ShownFeatures& shown,
                                 const FeatureSets& sets, std::string_view set,
                                 const std::vector<std::string>& names) {
  constexpr std::size_t most_values = 1'000'000;
  if (names.size() > 1 && kernels.size() * names.size() > most_values) {
    return fmt::format(
        "{} has too many values to print, so choose some features with `akin::FeatureNames`: {}\n",
        printable(set), printable(listed(names)));
  }
  // The values of a table's columns or of a user's set may have any magnitude.
  const FeatureSet* known = find_set(sets, set);
  const bool is_of_any_size = known != nullptr && (is_table(*known) || !is_builtin(*known));
  Table table;
  table.add_column(set, Align::left);
  for (const std::string& name : names) {
    table.add_column(name.substr(name.find('.') + 1), Align::right);
  }
  for (const Kernel* kernel : kernels) {
    const FeatureValues values = shown.of(*kernel);
    std::vector<std::string> row{kernel->name};
    bool has_any = false;
    for (const std::string& name : names) {
      const auto value = values.find(name);
      has_any = has_any || value != values.end();
      row.push_back(value == values.end() ? "-"
                                          : (is_of_any_size ? fmt::format("{:.6g}", value->second)
                                                            : value_text(value->second)));
    }
    if (has_any) table.add_row(row);
  }
  return table.folded_text();
}

/// Lists the kernels that have none of the wanted sets, under the reasons why.
inline std::string featureless_kernels(const ShownKernels& kernels, const ShownFeatures& shown,
                                       const FeatureSets& sets, const FeatureNames& names) {
  const auto is_wanted = [&](const FeatureSet& set) {
    const auto is_in_set = [&](const std::string& name) {
      return set_name(name) == set.name ||
             (is_table(set) && find_set(sets, set_name(name)) == nullptr);
    };
    if (names.empty()) return !set.only_if_named;
    return std::any_of(names.begin(), names.end(), is_in_set);
  };
  std::map<std::string, std::vector<std::string>> lists;
  for (const Kernel* kernel : kernels) {
    const KernelCounts counts{*kernel};
    const auto is_there = [&](const FeatureSet* set) {
      return is_wanted(*set) && has_set(counts, *set);
    };
    if (std::any_of(sets.begin(), sets.end(), is_there)) continue;
    const FeatureValues values = shown.of(*kernel);
    const auto is_shown = [&](const std::string& name) { return values.count(name) != 0; };
    if (std::any_of(names.begin(), names.end(), is_shown)) continue;
    std::string reasons = names.empty() ? why_no_features(*kernel) : "";
    for (const FeatureSet* set : sets) {
      if (names.empty() || !is_wanted(*set)) continue;
      append_item(reasons, why_absent(*kernel, *set), "; ");
    }
    lists[(values.empty() ? "no features: " : "no set to compare by: ") + reasons].push_back(
        kernel->name);
  }
  return lists_by_reason(lists);
}

}  // namespace akin::detail

namespace akin {

AKIN_API std::string to_string(const Profile& whole, const FeatureNames& features,
                               const std::vector<std::string>& kernel_names) {
  using namespace detail;
  const bool shows_all = kernel_names.empty();
  const Profile named = shows_all ? Profile{} : subset(whole, kernel_names);
  const Profile& profile = shows_all ? whole : named;
  const ShownFeatures shown{profile, features};
  ShownKernels kernels;
  for (const Kernel& kernel : profile.kernels()) kernels.push_back(&kernel);
  const WorkingTimes times{whole};
  std::stable_sort(kernels.begin(), kernels.end(),
                   [&](const Kernel* a, const Kernel* b) { return times.of(*a) > times.of(*b); });
  std::string report = profile_heading(profile);
  const EventMeans events{profile};
  if (!kernels.empty()) add_paragraph(report, time_table(kernels, times, events, shows_all));
  if (features.empty()) add_paragraph(report, evidence_lines(kernels));
  if (!shows_all) {
    add_paragraph(report, hotspots_and_parts(kernels));
  } else if (features.empty()) {
    add_paragraph(report, outside_hotspots(times.whole()));
  }
  add_paragraph(report, waiting_table(kernels));
  if (!kernels.empty() && profile.runs().back().ranks != nullptr) {
    add_paragraph(report, (profile.runs().size() > 1 ? "in the last run:\n" : "") +
                              to_string(*profile.runs().back().ranks));
  }
  add_paragraph(report, launch_table(profile, kernels));
  // Any pooled kernel's origin has the sets of all the runs.
  const FeatureSets sets = sets_known_to(kernels.empty() ? nullptr : kernels.front()->origin.get());
  const FeatureColumns columns = feature_columns(kernels, shown, sets);
  const ShownKernels rows = shows_all ? kernels : with_parts(kernels);
  for (const auto& [set, names] : columns) {
    if (!features.empty() || !is_of_sampler(set))
      add_paragraph(report, feature_table(rows, shown, sets, set, names));
  }
  if (features.empty()) add_paragraph(report, events.table(kernels));
  if (features.empty())
    add_paragraph(report, sampler_note(kernels, columns) +
                              (shows_all ? hotspot_note(kernels) : "") + debug_note(kernels));
  add_paragraph(report, featureless_kernels(kernels, shown, sets, features));
  add_paragraph(report, warning_lines(profile.warnings()));
  return report;
}

}  // namespace akin
