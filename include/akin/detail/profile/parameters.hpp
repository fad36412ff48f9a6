// The parameters and build facts that an imported run has in its metadata. A file may have dozens,
// so one becomes a label only where it is needed to keep experiments apart.
#pragma once

#include <algorithm>
#include <cstddef>
#include <initializer_list>
#include <map>
#include <set>
#include <string>
#include <string_view>
#include <tuple>
#include <utility>
#include <vector>

#include <akin/detail/profile/metadata_keys.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// Returns the metadata whose keys have one of these prefixes, without the prefix.
inline Labels metadata_under(const Origin& origin,
                             std::initializer_list<std::string_view> prefixes) {
  Labels found;
  const auto& metadata = origin.metadata;
  for (const std::string_view prefix : prefixes) {
    for (auto entry = metadata.lower_bound(std::string{prefix});
         entry != metadata.end() && starts_with(entry->first, prefix); ++entry) {
      found.emplace(entry->first.substr(prefix.size()), entry->second);
    }
  }
  return found;
}

/// Caliper gives every file some globals of its own, such as its version.
inline bool is_from_caliper(const Run& run) {
  return !metadata_under(run.origin, {"cali."}).empty();
}

inline Labels parameters_of(const Run& run) {
  return metadata_under(run.origin, {parameter_prefix, build_prefix});
}

/// Returns whether two runs agree on the parameters that both have. The ranks of a job need not all
/// record them.
inline bool agree_on_parameters(const Run& a, const Run& b) {
  const Labels ours = parameters_of(a);
  const Labels theirs = parameters_of(b);
  return std::all_of(ours.begin(), ours.end(), [&](const auto& parameter) {
    const auto other = theirs.find(parameter.first);
    return other == theirs.end() || other->second == parameter.second;
  });
}

/// Describes each parameter that both origins have with different values. Facts about the build
/// are left out.
inline std::vector<std::string> changed_parameters(const Origin& before, const Origin& after) {
  const Labels later = metadata_under(after, {parameter_prefix});
  std::vector<std::string> changes;
  for (const auto& [key, value] : metadata_under(before, {parameter_prefix})) {
    const auto other = later.find(key);
    if (other != later.end() && other->second != value)
      changes.push_back(fmt::format("{} is '{}' and '{}'", key, value, other->second));
  }
  return changes;
}

/// The values of one parameter, by the index of each run that has it.
using ParameterValues = std::vector<std::pair<std::size_t, std::string>>;

/// Returns the runs' parameters, with those that make the most readable labels first: the
/// compiler, then the short ones, and the arguments last of all. A key that some run has only as
/// plain metadata is left out, since its value there was found to be a measurement.
inline std::vector<std::pair<std::string, ParameterValues>> parameters_in(
    const std::vector<Run*>& runs) {
  std::map<std::string, ParameterValues> values;
  std::set<std::string> measured;
  for (std::size_t i = 0; i < runs.size(); ++i) {
    const Labels parameters = parameters_of(*runs[i]);
    for (const auto& [key, value] : parameters) values[key].emplace_back(i, value);
    for (const auto& entry : runs[i]->origin.metadata) {
      if (parameters.count(entry.first) == 0) measured.insert(entry.first);
    }
  }
  for (const std::string& key : measured) values.erase(key);
  std::vector<std::pair<std::string, ParameterValues>> sorted(values.begin(), values.end());
  const auto order = [](const auto& parameter) {
    return std::tuple{parameter.first == arguments_parameter, parameter.first != "compiler",
                      parameter.first.size() + parameter.second.front().second.size()};
  };
  std::stable_sort(sorted.begin(), sorted.end(),
                   [&](const auto& a, const auto& b) { return order(a) < order(b); });
  return sorted;
}

/// Turns parameters into labels until runs with equal labels have equal parameters. Runs of
/// formats without parameters, such as akin's own, are left as they are.
inline void label_experiments(std::vector<Run>& all) {
  std::vector<Run*> runs;
  std::map<Labels, std::size_t> first_groups;
  std::vector<std::size_t> group_of;  // Runs are in one group while their labels are equal.
  std::map<std::size_t, std::size_t> sizes;
  for (Run& run : all) {
    if (parameters_of(run).empty() && !is_from_caliper(run)) continue;
    runs.push_back(&run);
    group_of.push_back(first_groups.emplace(run.labels, first_groups.size()).first->second);
    ++sizes[group_of.back()];
  }
  for (const auto& [key, values] : parameters_in(runs)) {
    std::map<std::pair<std::size_t, std::string>, std::vector<std::size_t>> alike;
    for (const auto& [run, value] : values) alike[{group_of[run], value}].push_back(run);
    const auto is_only_a_part = [&](const auto& entry) {
      return entry.second.size() < sizes.at(entry.first.first);
    };
    if (std::none_of(alike.begin(), alike.end(), is_only_a_part)) continue;
    for (const auto& [group_and_value, members] : alike) {
      const std::size_t group = sizes.size();
      sizes[group_and_value.first] -= members.size();
      sizes[group] = members.size();
      for (const std::size_t run : members) {
        group_of[run] = group;
        // A parameter may have the name of a label that means something else, such as `size`.
        Labels& labels = runs[run]->labels;
        const auto label = labels.emplace(key, group_and_value.second).first;
        if (label->second != group_and_value.second)
          labels[parameter_prefix + key] = group_and_value.second;
      }
    }
  }
}

}  // namespace akin::detail
