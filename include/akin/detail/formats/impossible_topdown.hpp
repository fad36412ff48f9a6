// Removes impossible top-down shares from imported runs. On a virtual machine, other tools may
// record shares that are all zero, or that reach 300%.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include <akin/detail/features/builtin_sets.hpp>
#include <akin/detail/features/feature.hpp>
#include <akin/detail/support/format.hpp>
#include <akin/model/run.hpp>

namespace akin::detail {

struct FirstLevelSum {
  double sum = 0;
  bool is_whole = true;  // whether all four shares are there
};

/// Adds up the four shares of the first level. Memory bound and core bound stand in for a missing
/// backend bound.
template <class ShareOf>
FirstLevelSum first_level_sum(ShareOf share_of) {
  std::vector<const char*> parts{"topdown.retiring", "topdown.frontend_bound",
                                 "topdown.bad_speculation", "topdown.backend_bound"};
  if (!share_of(parts.back())) {
    parts.back() = "topdown.memory_bound";
    parts.push_back("topdown.core_bound");
  }
  FirstLevelSum result;
  for (const char* part : parts) {
    const std::optional<double> share = share_of(part);
    result = {result.sum + share.value_or(0), result.is_whole && share};
  }
  return result;
}

/// `share_of(name)` returns the share with this name, if there is one. The tolerance is wide, since
/// multiplexing puts valid shares off by a few percent.
template <class ShareOf>
bool are_impossible_topdown(ShareOf share_of, double least_sum = 0.75) {
  constexpr double tolerance = 0.25;
  for (const Feature& feature : topdown_set().features) {
    const std::optional<double> share = share_of(feature.name);
    if (share && (*share < -tolerance || *share > 1 + tolerance)) return true;
  }
  const auto [sum, is_whole] = first_level_sum(share_of);
  // Caliper gives memory bound and core bound as shares of cycles, which may add up to more than
  // backend bound.
  const double most_sum = share_of("topdown.backend_bound") ? 1 + tolerance : 2;
  return sum > most_sum || (is_whole && sum < least_sum);
}

inline Warning impossible_topdown_warning(const std::vector<std::string>& kernels) {
  return {"impossible_topdown",
          fmt::format("the top-down values of '{}'{} are left out, since they aren't shares that "
                      "add up to 1; the counters may not work on the machine that recorded them",
                      kernels.front(),
                      kernels.size() > 1 ? fmt::format(" and {} more", kernels.size() - 1) : "")};
}

/// Removes impossible shares, and adds a warning. The kernels keep their times, and get a mark
/// that gives the reason for the absence.
inline void drop_impossible_topdown(Run& run) {
  std::vector<std::string> dropped;
  const auto is_other = [](const std::string& count) {
    return set_name(count) != topdown_set_name;
  };
  for (Kernel& kernel : run.kernels) {
    const Counts counts = kernel.counts();
    const auto share_of = [&](std::string_view name) {
      return ratio_value(counts, name, topdown_slots);
    };
    if (!are_impossible_topdown(share_of)) continue;
    dropped.push_back(kernel.name);
    for (Batch& batch : kernel.batches) keep_keys(batch.counts, is_other);
    kernel.batches.front().counts[impossible_topdown] = 1;
  }
  if (!dropped.empty()) run.warnings.push_back(impossible_topdown_warning(dropped));
}

}  // namespace akin::detail
