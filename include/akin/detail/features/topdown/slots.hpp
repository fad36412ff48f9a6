// Turns a kernel's events into its pipeline slots in each top-down category.
#pragma once

#include <cstddef>
#include <string>
#include <vector>

#include <akin/detail/features/sets/topdown.hpp>
#include <akin/detail/features/topdown/cpus.hpp>
#include <akin/detail/features/topdown/levels.hpp>
#include <akin/detail/profile/kernel.hpp>
#include <akin/detail/support/fail.hpp>
#include <akin/model/kernel.hpp>

namespace akin::detail::topdown {

inline double slots_of(const Counts& counts, const Core& core) {
  return core.slots_per_tick * count_or_zero(counts, core.clock.count_name());
}

/// Adds the slots of one kind of core to each batch. The formulas are applied to the kernel's
/// totals, and each batch then gets that result plus its own deviation from the mean of the
/// batches. So the batches show the spread without changing the result.
inline void add_slots(Kernel& kernel, const Counts& totals, const Core& core, bool smt) {
  const Counts whole = named_shares(core.shares(Rates{totals, smt}));
  std::vector<Counts> own(kernel.batches.size());
  Counts mean;
  for (std::size_t i = 0; i < own.size(); ++i) {
    const Counts& counts = kernel.batches[i].counts;
    own[i] = named_shares(core.shares(Rates{counts, smt, totals}));
    own[i].insert(whole.begin(), whole.end());
    add_counts(mean, own[i], ratio_or_zero(slots_of(counts, core), slots_of(totals, core)));
  }
  for (std::size_t i = 0; i < own.size(); ++i) {
    Counts& counts = kernel.batches[i].counts;
    const double slots = slots_of(counts, core);
    if (slots <= 0) continue;
    counts[topdown_slots] += slots;
    for (const auto& [name, share] : whole) {
      counts[name] += slots * (share + own[i][name] - mean[name]);
      counts[suffixed(name, weight_suffix)] += slots;
    }
  }
}

/// On a hybrid CPU, a top-down share is kept only if the cores that measured it had at least this
/// share of the kernel's slots.
inline constexpr double least_part = 0.9;

inline void drop_partial_shares(Kernel& kernel, double all_slots) {
  const Counts counts = kernel.counts();
  const bool lacks_level_one = count_or_zero(counts, topdown_slots) < least_part * all_slots;
  for (const auto& count : counts) {
    const std::string& name = count.first;
    if (set_name(name) != topdown_set_name || name == impossible_topdown) continue;
    const double* weight = find_count(counts, suffixed(name, weight_suffix));
    if (!lacks_level_one && (weight == nullptr || *weight >= least_part * all_slots)) continue;
    erase_count(kernel, name);
    erase_count(kernel, suffixed(name, weight_suffix));
  }
}

inline void derive_slots(Kernel& kernel, const Origin& origin) {
  const auto cores = origin.metadata.find(cores_key);
  if (cores == origin.metadata.end()) return;
  const bool smt = origin.metadata.count(smt_key) != 0;
  const Counts totals = kernel.counts();
  double all_slots = 0;
  for (const std::string& name : list_items(cores->second)) {
    const Core* core = find_core(name);
    if (core == nullptr) fail("this akin has no top-down formulas for '{}'", name);
    const Shares shares = core->shares(Rates{totals, smt});
    all_slots += slots_of(totals, *core);
    if (!has_level_one(shares)) continue;
    if (is_possible(shares, *core)) {
      add_slots(kernel, totals, *core, smt);
    } else {
      kernel.batches.front().counts[impossible_topdown] = 1;
    }
  }
  drop_partial_shares(kernel, all_slots);
}

}  // namespace akin::detail::topdown
