// Checks the shares that top-down formulas give, and names them as features.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include <akin/detail/features/topdown/formula.hpp>

namespace akin::detail::topdown {

/// Multiplexing puts valid shares off by a few percent. Shares that are off by more than this are
/// rejected.
inline constexpr double tolerance = 0.15;

/// A category of level 1, and its two parts at level 2.
struct Category {
  const char* name;
  Value Shares::*whole;
  Value Shares::*part;
  const char* part_name;
  const char* rest_name;
};

inline constexpr std::array categories{
    Category{"topdown.retiring", &Shares::retiring, &Shares::heavy, "topdown.heavy_operations",
             "topdown.light_operations"},
    Category{"topdown.frontend_bound", &Shares::frontend, &Shares::fetch_latency,
             "topdown.fetch_latency", "topdown.fetch_bandwidth"},
    Category{"topdown.bad_speculation", &Shares::bad_speculation, &Shares::mispredicts,
             "topdown.branch_mispredicts", "topdown.machine_clears"},
    Category{"topdown.backend_bound", &Shares::backend, &Shares::memory, "topdown.memory_bound",
             "topdown.core_bound"}};

inline bool has_level_one(const Shares& shares) {
  return std::all_of(categories.begin(), categories.end(),
                     [&](const Category& category) { return (shares.*category.whole).known; });
}

/// Returns whether the shares of level 1 are plausible. A virtual PMU may count nothing, or three
/// times too much.
inline bool is_possible(const Shares& shares, const Core& core) {
  double sum = shares.smt_contention.number;
  for (const Category& category : categories) {
    const double share = (shares.*category.whole).number;
    if (!is_finite(share) || share < -tolerance || share > 1 + tolerance) return false;
    sum += share;
  }
  const bool lacks_a_part = core.has_contention && !shares.smt_contention.known;
  return shares.retiring.number > 0 && sum < 1 + tolerance && (lacks_a_part || sum > 1 - tolerance);
}

/// Returns the known shares by feature name. Small errors are clamped, and a level 2 split with a
/// large error is left out.
inline Counts named_shares(const Shares& shares) {
  Counts named;
  for (const Category& category : categories) {
    if (!(shares.*category.whole).known) continue;
    const double whole = std::clamp((shares.*category.whole).number, 0.0, 1.0);
    named[category.name] = whole;
    const Value part = shares.*category.part;
    if (!part.known || part.number < -tolerance || part.number > whole + tolerance) continue;
    named[category.part_name] = std::clamp(part.number, 0.0, whole);
    named[category.rest_name] = whole - named[category.part_name];
  }
  if (shares.smt_contention.known) {
    named["topdown.smt_contention"] = std::min(shares.smt_contention.number, 1.0);
  }
  return named;
}

}  // namespace akin::detail::topdown
