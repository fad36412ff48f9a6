// Derives akin's counts from the hardware events that another tool recorded.
#pragma once

#include <initializer_list>
#include <optional>
#include <set>
#include <string>
#include <string_view>

#include <akin/detail/features/sets/counters.hpp>
#include <akin/detail/features/sets/topdown.hpp>
#include <akin/detail/features/topdown/cpus.hpp>
#include <akin/detail/features/topdown/levels.hpp>
#include <akin/detail/formats/event_names.hpp>

namespace akin::detail::raw_events {

/// Returns the events by `event_key`. Of several names for one event, the first is kept.
inline Counts by_key(const Counts& events) {
  Counts keyed;
  for (const auto& [name, count] : events) {
    if (is_finite(count) && count >= 0) keyed.emplace(event_key(name), count);
  }
  return keyed;
}

/// Returns a core's shares, or nothing if it lacks events for level 1 or they make no sense.
inline std::optional<topdown::Shares> shares_on(const topdown::Core& core, const Counts& keyed) {
  const double clock = count_or_zero(keyed, event_key(core.clock.name));
  Counts counts;
  for (const topdown::Event& event : core.events) {
    const double* count = find_count(keyed, event_key(event.name));
    if (count == nullptr) continue;
    counts[event.count_name()] = *count;
    counts[event.count_name() + std::string{clock_suffix}] = clock;
  }
  const bool has_smt = counts.count(topdown::intel::alone.count_name()) != 0 &&
                       counts.count(topdown::intel::reference.count_name()) != 0;
  const topdown::Shares shares = core.shares(topdown::Rates{counts, has_smt});
  if (!topdown::has_level_one(shares) || !topdown::is_possible(shares, core)) return std::nullopt;
  return shares;
}

/// Fills in the events of Intel's cores that tools commonly replace or leave out.
inline void complete_intel_events(Counts& keyed) {
  namespace intel = topdown::intel;
  const auto count = [&](std::string_view name) { return find_count(keyed, event_key(name)); };
  // With SMT, the events that end in ANY count for both threads of a core, and each gets half.
  const double* core_cycles = count("CPU_CLK_UNHALTED.THREAD_ANY");
  const double* cycles = count(intel::cycles.name);
  if (core_cycles != nullptr && count(intel::alone.name) == nullptr) {
    // These two stand in for the events from which the formulas take the thread's share of the
    // core, which is (1 + alone / reference) / 2.
    const double own = keyed.emplace("cycles", *core_cycles).first->second;
    keyed[event_key(intel::reference.name)] = own;
    keyed[event_key(intel::alone.name)] = *core_cycles - own;
    cycles = count(intel::cycles.name);
  }
  const double* any_recovery = count("INT_MISC.RECOVERY_CYCLES_ANY");
  if (any_recovery != nullptr && cycles != nullptr) {
    const double* alone = count(intel::alone.name);
    const double reference = count_or_zero(keyed, event_key(intel::reference.name));
    const double halves = alone != nullptr ? 1 + ratio_or_zero(*alone, reference) : 1;
    keyed.emplace(event_key(intel::recovery.name), ratio_or_zero(*any_recovery, halves));
  }
  // The hardware's own classification needs neither the slots nor the small corrections.
  double slots = 0;
  for (const topdown::Event& event :
       {intel::retiring_slots, intel::bad_slots, intel::frontend_slots, intel::backend_slots})
    slots += count_or_zero(keyed, event_key(event.name));
  if (slots == 0) return;
  keyed.emplace(event_key(intel::slots.name), slots);
  keyed.emplace(event_key(intel::dropped.name), 0);
}

/// Returns the one of these cores whose width makes the five parts of level 1 add up to 1. Each
/// part is counted on its own, so no other width can.
inline const topdown::Core* core_by_width(std::initializer_list<const topdown::Core*> cores,
                                          const Counts& keyed) {
  constexpr double tolerance = 0.05;
  for (const topdown::Core* core : cores) {
    const auto shares = shares_on(*core, keyed);
    if (!shares) continue;
    const topdown::Value sum = shares->retiring + shares->frontend + shares->bad_speculation +
                               shares->backend + shares->smt_contention;
    if (sum.known && sum.number > 1 - tolerance && sum.number < 1 + tolerance) return core;
  }
  return nullptr;
}

/// Returns the core that the events belong to, or null if they don't tell. Cores that share their
/// events but differ in width, as Arm's and Intel's efficient ones do, can't be told apart.
inline const topdown::Core* core_of(const Counts& keyed) {
  namespace intel = topdown::intel;
  const auto has = [&](const topdown::Event& event) {
    return find_count(keyed, event_key(event.name)) != nullptr;
  };
  if (has(intel::retiring_slots))
    return has(intel::clears) && !has(intel::memory_slots) ? &intel::ice_lake : &intel::golden_cove;
  // Only the cores that are four slots wide have an event of this name.
  if (has(intel::retired)) return has(intel::one_port) ? &intel::skylake : &intel::broadwell;
  return core_by_width({&topdown::amd::zen4, &topdown::amd::zen5}, keyed);
}

/// Returns the shares in a file that has the slots, but only some of the four classes into which
/// Intel's cores sort them.
inline std::optional<topdown::Shares> partial_shares(const Counts& keyed) {
  namespace intel = topdown::intel;
  const auto share = [&](const topdown::Event& event) {
    const double* count = find_count(keyed, event_key(event.name));
    const double slots = count_or_zero(keyed, event_key(intel::slots.name));
    return count != nullptr && slots > 0 ? topdown::Value{*count / slots} : topdown::Value{};
  };
  topdown::Shares shares;
  shares.retiring = share(intel::retiring_slots);
  shares.frontend = share(intel::frontend_slots);
  shares.bad_speculation = share(intel::bad_slots);
  shares.backend = share(intel::backend_slots);
  shares.memory = share(intel::memory_slots);
  double sum = 0;
  for (const topdown::Category& category : topdown::categories)
    sum += (shares.*category.whole).number;
  if (topdown::has_level_one(shares) || sum == 0 || sum > 1 + topdown::tolerance)
    return std::nullopt;
  return shares;
}

inline void add_topdown(Counts& counts, Counts keyed, const topdown::Core* core) {
  std::optional<topdown::Shares> shares = partial_shares(keyed);
  double slots = count_or_zero(keyed, event_key(topdown::intel::slots.name));
  if (!shares) {
    complete_intel_events(keyed);
    if (core == nullptr) core = core_of(keyed);
    if (core != nullptr) shares = shares_on(*core, keyed);
    if (!shares) return;
    slots = core->slots_per_tick * count_or_zero(keyed, event_key(core->clock.name));
  }
  counts[topdown_slots] = slots;
  for (const auto& [name, share] : topdown::named_shares(*shares)) {
    counts[name] = share * slots;
    counts[name + weight_suffix] = slots;
  }
}

inline void add_counters(Counts& counts, const Counts& keyed) {
  const double instructions = count_or_zero(keyed, "instructions");
  const double cycles = count_or_zero(keyed, "cycles");
  if (instructions == 0 || cycles == 0) return;
  const auto add = [&](const std::string& feature, const double* numerator, double denominator) {
    if (numerator == nullptr) return;
    counts[feature] = *numerator;
    counts[feature + weight_suffix] = denominator;
  };
  add(counted_ipc, &instructions, cycles);
  add("counters.branch_misses", find_count(keyed, "branchmisses"), instructions);
  // perf's cache-misses is of the last level only on Intel's cores.
  const bool is_intel = keyed.count("slots") + keyed.count("uopsretiredretireslots") > 0;
  const double* misses = find_count(keyed, "llcmisses");
  if (misses == nullptr && is_intel) misses = find_count(keyed, "cachemisses");
  add("counters.cache_misses", misses != nullptr ? misses : find_count(keyed, "llcloadmisses"),
      instructions);
}

}  // namespace akin::detail::raw_events

namespace akin::detail {

/// Returns the counts of the `topdown` and `counters` sets, as far as these events give them.
/// `events` maps names in any spelling that `event_key` knows to totals over the same stretch of
/// work; other names are ignored. The results add up over threads and ranks.
///
/// Pass the `core` if the file names it. Otherwise it is inferred from the events, and there are no
/// top-down shares if that fails.
inline Counts counts_from_events(const Counts& events, const topdown::Core* core = nullptr) {
  const Counts keyed = raw_events::by_key(events);
  Counts counts;
  raw_events::add_topdown(counts, keyed, core);
  raw_events::add_counters(counts, keyed);
  return counts;
}

/// Returns whether `counts_from_events` has a use for an event of this name.
inline bool is_raw_event(std::string_view name) {
  static const std::set<std::string> used = [] {
    std::set<std::string> keys{"cachemisses", "llcmisses", "llcloadmisses",
                               "cpuclkunhaltedthreadany", "intmiscrecoverycyclesany"};
    topdown::for_each_cpu([&](std::string_view /*vendor*/, const topdown::Cpu& cpu) {
      keys.insert(event_key(cpu.core->clock.name));
      for (const topdown::Event& event : cpu.core->events) keys.insert(event_key(event.name));
    });
    return keys;
  }();
  return used.count(event_key(name)) != 0;
}

}  // namespace akin::detail
