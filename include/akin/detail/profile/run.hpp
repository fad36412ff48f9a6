// Compares the labels and feature definitions of runs, and collects their warnings.
#pragma once

#include <algorithm>
#include <cstddef>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/gpu_counts.hpp>
#include <akin/detail/profile/counts_view.hpp>
#include <akin/detail/profile/parameters.hpp>
#include <akin/detail/profile/set_definitions.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/detail/support/text.hpp>
#include <akin/model/error.hpp>
#include <akin/model/kernel.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

inline bool has_counts_with(const Run& run, std::string_view prefix) {
  for (const Kernel& kernel : run.kernels) {
    for (const Batch& batch : kernel.batches) {
      if (CountsView{batch}.has_name_with(prefix)) return true;
    }
  }
  return false;
}

inline bool has_values_of(const Run& run, std::string_view set) {
  return has_counts_with(run, suffixed(set, "."));
}

inline bool used_gpu(const Run& run) { return has_counts_with(run, gpu_prefix); }

/// Returns whether two runs define their features alike. A run records the versions of all of
/// akin's sets, but a version matters only if both runs have values of that set.
inline bool have_same_definitions(const Run& a, const Run& b) {
  for (const auto& [set, version] : a.origin.set_versions) {
    const auto other = b.origin.set_versions.find(set);
    if (other == b.origin.set_versions.end() || other->second == version) continue;
    if (has_values_of(a, set) && has_values_of(b, set)) return false;
  }
  return define_sets_alike(a.origin, b.origin);
}

/// Adds the warnings whose messages are new, since repeated runs repeat their warnings.
inline void add_warnings(std::vector<Warning>& all, const std::vector<Warning>& more) {
  for (const Warning& warning : more) {
    bool known = false;
    for (const Warning& old : all) known = known || old.message == warning.message;
    if (!known) all.push_back(warning);
  }
}

/// Parses "key=value,key=value". Throws if an item is malformed, or if a key has two values.
inline Labels parse_labels(std::string_view list) {
  Labels labels;
  for (const std::string& item : list_items(list)) {
    const std::string_view text = item;
    const std::size_t equals = text.find('=');
    if (equals == 0 || equals == std::string_view::npos) {
      fail("'{}' is not a label; write key=value, with commas between labels", item);
    }
    const std::string_view value = trimmed(text.substr(equals + 1));
    const auto& [key, kept] = *labels.emplace(trimmed(text.substr(0, equals)), value).first;
    if (kept != value) fail("the label {} can't be both '{}' and '{}'", key, kept, value);
  }
  return labels;
}

/// A parameter counts too, since whether it is a label depends on the runs that were read with it.
inline bool has_labels(const Run& run, const Labels& wanted) {
  Labels known = run.labels;
  known.merge(parameters_of(run));
  return std::includes(known.begin(), known.end(), wanted.begin(), wanted.end());
}

inline std::string describe(const Labels& labels) {
  std::string list;
  for (const auto& [key, value] : labels) append_item(list, fmt::format("{}={}", key, value), ",");
  return labels.empty() ? "no labels" : list;
}

}  // namespace akin::detail
