// Finds the repeats of each kernel in several runs, and averages their counts.
#pragma once

#include <map>
#include <string_view>
#include <vector>

#include <akin/detail/profile/counts.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

/// One kernel as it appears in each of several runs.
using Repetitions = std::vector<const Kernel*>;

inline std::map<std::string_view, Repetitions> repetitions_in(const std::vector<Run>& runs) {
  std::map<std::string_view, Repetitions> by_name;
  for (const Run& run : runs) {
    for (const Kernel& kernel : run.kernels) by_name[kernel.name].push_back(&kernel);
  }
  return by_name;
}

/// Returns, for each count, the number of runs that have it.
inline Counts runs_with_each_count(const Repetitions& runs) {
  Counts holders;
  for (const Kernel* run : runs) {
    for (const auto& count : run->counts()) ++holders[count.first];
  }
  return holders;
}

/// Returns each count's mean over the runs that have it, which is also how calls and times are
/// pooled.
inline Counts mean_counts(const Repetitions& runs) {
  Counts means;
  for (const Kernel* run : runs) add_counts(means, run->counts());
  for (const auto& [name, holders] : runs_with_each_count(runs)) means[name] /= holders;
  return means;
}

}  // namespace akin::detail
