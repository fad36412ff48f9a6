// The feature sets whose shares add up to a whole, and how a stacked bar chart shows them.
#pragma once

#include <algorithm>
#include <cstddef>
#include <map>
#include <string>
#include <vector>

#include <akin/detail/features/features.hpp>
#include <akin/model/features.hpp>

namespace akin::detail {

/// Looks up a kernel's features of one set by the last part of their names.
class SetShares {
 public:
  SetShares(const Kernel& kernel, const FeatureSet& set)
      : values_{features(kernel)}, prefix_{set.name + '.'} {}

  [[nodiscard]] bool has(const char* word) const { return values_.count(prefix_ + word) != 0; }

  /// Returns the share, or zero if it is missing or if noise has made it negative.
  double operator()(const char* word) const {
    return has(word) ? std::max(values_.at(prefix_ + word), 0.0) : 0;
  }

 private:
  std::map<std::string, double> values_;
  std::string prefix_;
};

/// How a feature set divides a kernel into the parts of a stacked bar.
struct Breakdown {
  /// Returns the kernel's shares in the order of `part_names`, or none if it lacks the set.
  [[nodiscard]] std::vector<double> parts_of(const Kernel& kernel) const {
    return has_set(kernel.counts(), *set) ? divide(SetShares{kernel, *set}) : std::vector<double>{};
  }

  const FeatureSet* set = nullptr;
  const char* title = "";
  const char* unit = "";
  const char* caption = "";
  std::vector<const char*> part_names;
  std::vector<double> (*divide)(const SetShares& share) = nullptr;
};

inline constexpr const char* caption_of_estimates =
    "Estimates from samples of the running code, and no hardware counts.";

inline Breakdown topdown_breakdown() {
  Breakdown breakdown;
  breakdown.set = &topdown_set();
  breakdown.title = "Top-down shares";
  breakdown.unit = "share of the pipeline's slots";
  breakdown.caption = "Memory bound and core bound are drawn as parts of backend bound.";
  breakdown.part_names = {"retiring",     "frontend bound", "bad speculation",
                          "memory bound", "core bound",     "backend bound"};
  breakdown.divide = [](const SetShares& share) -> std::vector<double> {
    // Caliper's memory bound and core bound are shares of cycles, so they have to be scaled to add
    // up to backend bound.
    const double split = share("memory_bound") + share("core_bound");
    const double backend = share.has("backend_bound") ? share("backend_bound") : split;
    return {share("retiring"),
            share("frontend_bound"),
            share("bad_speculation"),
            backend * ratio_or_zero(share("memory_bound"), split),
            backend * ratio_or_zero(share("core_bound"), split),
            split > 0 ? 0 : backend};
  };
  return breakdown;
}

/// "frontend bound" is always zero here. It is listed so that the other parts get the same colours
/// as in the top-down chart.
inline Breakdown estimated_breakdown() {
  Breakdown breakdown;
  breakdown.set = &estimated_set();
  breakdown.title = "Estimated top-down shares";
  breakdown.unit = "estimated share of the pipeline's slots";
  breakdown.caption = caption_of_estimates;
  breakdown.part_names = {"retiring", "frontend bound", "branch bound", "memory bound",
                          "core bound"};
  breakdown.divide = [](const SetShares& share) -> std::vector<double> {
    return {share("retiring"), 0, share("branch_bound"), share("memory_bound"),
            share("core_bound")};
  };
  return breakdown;
}

inline Breakdown sampled_breakdown() {
  Breakdown breakdown;
  breakdown.set = &sampled_set();
  breakdown.title = "Sampled operations";
  breakdown.unit = "share of the sampled operations";
  breakdown.caption = caption_of_estimates;
  breakdown.part_names = {"loads",         "stores",  "FP adds",
                          "FP multiplies", "integer", "divides and roots",
                          "decisions",     "other"};
  breakdown.divide = [](const SetShares& share) -> std::vector<double> {
    return {share("loads") + share("reuses"),
            share("stores"),
            share("fp_adds"),
            share("fp_multiplies"),
            share("integer_ops") + share("integer_multiplies"),
            share("divides") + share("roots"),
            share("decisions"),
            share("conversions") + share("calls") + share("atomics")};
  };
  return breakdown;
}

/// Returns the breakdown that most of the kernels have. In a tie, counters win over estimates.
inline Breakdown best_breakdown(const std::vector<const Kernel*>& kernels) {
  Breakdown best = topdown_breakdown();
  std::ptrdiff_t most = 0;
  for (const Breakdown& breakdown :
       {topdown_breakdown(), estimated_breakdown(), sampled_breakdown()}) {
    const auto has_it = [&](const Kernel* kernel) {
      return has_set(kernel->counts(), *breakdown.set);
    };
    const std::ptrdiff_t count = std::count_if(kernels.begin(), kernels.end(), has_it);
    if (count > most) best = breakdown;
    most = std::max(most, count);
  }
  return best;
}

}  // namespace akin::detail
