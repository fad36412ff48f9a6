// Checks a formula's shares, and names them as features.
#pragma once

#include <algorithm>
#include <array>
#include <string>

#include <akin/detail/features/topdown/formula.hpp>

namespace akin::detail::topdown {

/// Groups that count in turns put sound shares off by some percent; beyond this they are nonsense.
inline constexpr double tolerance = 0.15;

struct Branch {
  const char* name;
  Value Shares::*whole;
  Value Shares::*part;
  const char* part_name;
  const char* rest_name;
};

inline constexpr std::array branches{
    Branch{"topdown.retiring", &Shares::retiring, &Shares::heavy, "topdown.heavy_operations",
           "topdown.light_operations"},
    Branch{"topdown.frontend_bound", &Shares::frontend, &Shares::fetch_latency,
           "topdown.fetch_latency", "topdown.fetch_bandwidth"},
    Branch{"topdown.bad_speculation", &Shares::bad_speculation, &Shares::mispredicts,
           "topdown.branch_mispredicts", "topdown.machine_clears"},
    Branch{"topdown.backend_bound", &Shares::backend, &Shares::memory, "topdown.memory_bound",
           "topdown.core_bound"}};

inline bool has_level_one(const Shares& shares) {
  return std::all_of(branches.begin(), branches.end(),
                     [&](const Branch& branch) { return (shares.*branch.whole).known; });
}

/// A virtual PMU may count nothing, or three times too much.
inline bool is_possible(const Shares& shares, const Core& core) {
  double sum = shares.smt_contention.number;
  for (const Branch& branch : branches) {
    const double share = (shares.*branch.whole).number;
    if (!is_finite(share) || share < -tolerance || share > 1 + tolerance) return false;
    sum += share;
  }
  const bool lacks_a_part = core.has_contention && !shares.smt_contention.known;
  return shares.retiring.number > 0 && sum < 1 + tolerance && (lacks_a_part || sum > 1 - tolerance);
}

/// The known shares by name, with small errors clamped. A split with a large one is left out.
inline Counts named_shares(const Shares& shares) {
  Counts named;
  for (const Branch& branch : branches) {
    if (!(shares.*branch.whole).known) continue;
    const double whole = std::clamp((shares.*branch.whole).number, 0.0, 1.0);
    named[branch.name] = whole;
    const Value part = shares.*branch.part;
    if (!part.known || part.number < -tolerance || part.number > whole + tolerance) continue;
    named[branch.part_name] = std::clamp(part.number, 0.0, whole);
    named[branch.rest_name] = whole - named[branch.part_name];
  }
  if (shares.smt_contention.known) {
    named["topdown.smt_contention"] = std::min(shares.smt_contention.number, 1.0);
  }
  return named;
}

}  // namespace akin::detail::topdown
